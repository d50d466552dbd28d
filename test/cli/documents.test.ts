// Manifests as people save them, and text on its way to a terminal.
import { expect, test } from 'vitest';
import { safe, safeLine } from '../../cli/objects/terminal.js';
import { MAX_FILE_BYTES, parseDocuments } from '../../platform/documents.js';

const CLEAN = 'kind: A\nscript: |\n  one\n  two é\n---\nkind: B\n';
const VALUES = [{ kind: 'A', script: 'one\ntwo é\n' }, { kind: 'B' }];
const values = (content, options = { asKubectl: true }) =>
  parseDocuments(content, 'app.yaml', options).map(({ value }) => value);

test.for(
  Object.entries({
    clean: CLEAN,
    'a byte order mark': `\ufeff${CLEAN}`,
    'a byte order mark on each document': `\ufeff${CLEAN.replace('---\n', '---\n\ufeff')}`,
    CRLF: CLEAN.replaceAll('\n', '\r\n'),
    'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
    'empty documents': `---\n# nothing\n---\n${CLEAN}---\n---\n`,
    'JSON objects, one after another': VALUES.map((value) => JSON.stringify(value, undefined, '\t')).join('\n'),
  }),
)('%s reads like a clean file', ([, content]) => {
  expect(values(Buffer.from(content))).toEqual(VALUES);
});

test('scalars mean what they mean to kubectl', () => {
  const text = 'a: [yes, "yes", off, 0644, 1_000, 1:30, 2026-01-02, 2026-01-02T03:04:05Z]';
  expect(values(text)).toEqual([
    { a: [true, 'yes', false, 0o644, 1000, '1:30', '2026-01-02', '2026-01-02T03:04:05Z'] },
  ]);
  expect(values('a: yes', {})).toEqual([{ a: 'yes' }]);
  expect(values('a: &a {x: 1}\nb: {<<: *a, z: 2}')[0].b).toEqual({ x: 1, z: 2 });
});

const bomb = Array.from({ length: 12 }, (_, n) => `k${n}: &k${n} [${n ? Array(9).fill(`*k${n - 1}`) : 'x'}]`).join(
  '\n',
);

test.for([
  ['a tab', 'a: 1\n---\nb:\n\tc: 2\n', /^app\.yaml:4: Tabs/],
  ['a repeated key', 'a: 1\r\nb: 2\r\na: 3\r\n', /^app\.yaml:3: .*unique/],
  ['an unknown tag', 'a: 1\nb: !Ref x\n', /^app\.yaml:2: .*!Ref/],
  ['Latin-1', Buffer.from('a: 1\nb: é\n', 'latin1'), /^app\.yaml:2: this is not UTF-8/],
  ['an alias inside itself', 'a: &a [*a]', /^app\.yaml:1: .*circular/],
  ['aliases that multiply', bomb, /^app\.yaml:1: .*alias/],
  ['too much', ' '.repeat(MAX_FILE_BYTES + 1), /^app\.yaml: it is over the limit of 8 MiB/],
])('%s is refused with its place and cause', ([, content, message]) => {
  expect(() => values(content)).toThrow(message);
});

test('a field is located by its key, or by as much of its path as is there', () => {
  const [, second] = parseDocuments('a: 1\n---\nspec:\n  list:\n    - x: 1\n    - y:\n        z: 2\n', 'app.yaml');
  const places = [[], ['spec', 'list', 1, 'y'], ['spec', 'list', 7, 'y'], ['other']].map((path) => second.locate(path));
  expect(places).toEqual(['app.yaml:3', 'app.yaml:6', 'app.yaml:4', 'app.yaml:3']);
});

test('no control code reaches the terminal', () => {
  expect(safe('\x1b[31mred\x1b[0m\r\nbell\x07 \u202egnp.exe\tend\x1b')).toBe(
    'red\nbell\\u0007 \\u202egnp.exe\tend\\u001b',
  );
  const every = String.fromCharCode(...Array(0xa0).keys());
  expect(safeLine(every)).not.toMatch(/\p{Cc}/u);
});
