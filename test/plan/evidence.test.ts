import { expect, test } from 'vitest';
import { errorLine } from '../../api/error-line.js';
import { excerpt } from '../../api/text.js';
import { parseNames } from '../../cli/objects/names.js';
import { KEPT_LOG_BYTES, LogTail } from '../../plan/kept-logs.js';
import { redact } from '../../plan/redaction.js';

const frames = (count) => Array.from({ length: count }, (_, n) => `    at step${n} (migrate.js:${n}:1)`).join('\n');

test.for([
  [
    'a stack',
    `connecting\nERROR: column email exists\n${frames(100)}\n\nNode.js v20.1.0`,
    'ERROR: column email exists',
  ],
  ['Python', 'Traceback (most recent call last):\n  File "a.py", line 1\n    f()\nKeyError: 3\nbye', 'KeyError: 3'],
  ['Terraform', '╷\n│ Error: bucket is taken\n│ \n│   with aws_s3_bucket.a,\n╵', 'Error: bucket is taken'],
  ['Go', 'panic: nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/a/main.go:5 +0x1\nexit status 2', 'panic: nil map'],
  ['make', 'cp: cannot stat a\nmake: *** [all] Error 1', 'cp: cannot stat a'],
  ['JSON', '{"level":"error","msg":"no disk"}\n{"level":"info","error":null}', '{"level":"error","msg":"no disk"}'],
  ['a heading', 'Error:\n  the quota is full\ncleaning up', 'Error: the quota is full'],
  ['an error that was survived', `ERROR: retrying\n${'working\n'.repeat(60)}no room`, 'no room'],
  ['no sign of an error', 'starting\n0 errors\nno room\n', 'no room'],
  ['nothing', '', ''],
])('the line that names the error is found in %s', ([, output, line]) => {
  expect(errorLine(output)).toBe(line);
});

test('a message is cut between words, and text without spaces between characters', () => {
  expect(excerpt('column email exists', 19)).toBe('column email exists');
  expect(excerpt('column email exists', 18)).toBe('column email…');
  expect(excerpt('column email exists', 13)).toBe('column email…');
  expect(excerpt('column email exists', 12)).toBe('column…');
  expect(excerpt('😀'.repeat(5), 6)).toBe('😀😀…');
});

function keep(chunks: string[], secrets: string[] = []) {
  const tail = new LogTail();
  for (const chunk of chunks) tail.add(chunk);
  return tail.read((text) => redact(text, secrets));
}

test('a log keeps its lines, and a colour code or the end of a chunk does not hide a secret', () => {
  expect(keep(['one\r\n\n\ttwo hun\x1b[1mt', 'er22\x07\n'], ['hunter22'])).toEqual({
    text: 'one\n\n\ttwo [redacted] \n',
  });
});

test('of a long log, the whole lines within the last 64 KiB are kept', () => {
  const lines = Array.from({ length: 100_000 }, (_, n) => `línea ${n}\n`);
  const { text, truncated } = keep(lines);
  expect([truncated, text]).toEqual([true, lines.slice(1 - text.split('\n').length).join('')]);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(KEPT_LOG_BYTES);
  expect(Buffer.byteLength(text)).toBeGreaterThan(KEPT_LOG_BYTES - 20);
});

test('no cut leaves a part of a secret', () => {
  const secret = 'XYZ'.repeat(333);
  for (const count of [70, 600, 1100]) expect(keep(Array(count).fill(secret), [secret]).text).not.toMatch(/[XYZ]/);
});

test.for([
  [['operation/pr-1/tofu'], undefined, 'pr-1', ['tofu']],
  [['operation', 'pr-1/tofu/teardown'], undefined, 'pr-1', ['tofu', 'teardown']],
  [['Operation', 'pr-1'], undefined, 'pr-1', []],
  [['Operation', 'shop/pr-1/tofu'], 'shop', 'pr-1', ['tofu']],
  [['Operation shop/pr-1'], 'shop', 'pr-1', []],
  [['windlass/operation/shop/pr-1'], 'shop', 'pr-1', []],
  [['windlass/serviceprovider/greeter'], undefined, 'greeter', []],
  [['ServiceProvider', 'greeter/init'], undefined, 'greeter', ['init']],
])('the name %j is understood', ([words, namespace, name, path]) => {
  expect(parseNames(words)).toMatchObject([{ namespace, name, path }]);
});

test.for(['operation/', 'operation/a//b', 'operation/..', 'Operation ../a'])('%s is refused', (word) => {
  expect(() => parseNames([word])).toThrow('does not name an object');
});
