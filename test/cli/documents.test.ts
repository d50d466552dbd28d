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

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');
const bomb = (levels, leaf) => lines(levels, (n) => `k${n}: &k${n} [${n ? Array(9).fill(`*k${n - 1}`) : leaf}]`);
const copies = (count) => `a: &a ${'x'.repeat(50_000)}\nb: [${Array(count).fill('*a')}]\n`;
const merges = `k0: &k0 {}\n${lines(30, (n) => `k${n + 1}: &k${n + 1} {<<: [*k${n}, *k${n}]}`)}`;
const nestedMerges = `${'{<<: '.repeat(150)}{${lines(5000, (n) => `k${n}: 1,`)}}${'}'.repeat(150)}`;
const chain = `k0: &k0 []\n${lines(300, (n) => `k${n + 1}: &k${n + 1} [*k${n}]`)}`;

test.for([
  ['a tab', 'a: 1\n---\nb:\n\tc: 2\n', /^app\.yaml:4: Tabs/],
  ['a repeated key', 'a: 1\r\nb: 2\r\na: 3\r\n', /^app\.yaml:3: .*unique/],
  ['a Markdown fence', '```yaml\na: 1\n```\n', /^app\.yaml:1: .*remove the Markdown fence/],
  ['a // comment', '// note\n{\n"a": 1\n}\n', /^app\.yaml:1: .*a comment starts with #/],
  ['a no-break space', 'a: 1\nb:\u00a02\nc: 3\n', /^app\.yaml:2: .*no-break space/],
  ['an unknown tag', 'a: 1\nb: !Ref x\n', /^app\.yaml:2: .*!Ref/],
  ['Latin-1', Buffer.from('a: 1\nb: é\n', 'latin1'), /^app\.yaml:2: this is not UTF-8/],
  ['an alias inside itself', 'a: &a [*a]', /^app\.yaml:1: .*circular/],
  ['an alias without an anchor', 'a: 1\nb: *c', /^app\.yaml:2: the alias \*c has no anchor/],
  ['aliases that multiply', bomb(5, 'x'), /^app\.yaml:1: its aliases multiply .* limit of 100\./],
  ['aliases to an empty list', bomb(12, ''), /^app\.yaml:7: aliases .* limit of 500,000 values/],
  ['aliases to a long text', copies(9000), /^app\.yaml:2: aliases .* limit of 32,000,000 characters/],
  ['aliases in many documents', Array(3).fill(copies(300)).join('---\n'), /^app\.yaml:8: .*32,000,000 characters/],
  ['merge keys that multiply', merges, /merge keys repeat more than the limit of 500,000 values/],
  ['merge keys within each other', nestedMerges, /merge keys repeat more than the limit of 500,000 values/],
  ['deep nesting', '['.repeat(100_000), /^app\.yaml:1: it is nested deeper than the limit of 200/],
  ['deep nesting by aliases', chain, /^app\.yaml:201: it is nested deeper than the limit of 200/],
  ['a run of errors', `a: 1\nb: [[${','.repeat(100_000)}]]`, /^app\.yaml:2: Unexpected ,/],
  ['too many tokens', `[${'[],'.repeat(1_100_000)}]`, /^app\.yaml: it is over the limit of 3,000,000 YAML tokens/],
  ['too much', ' '.repeat(MAX_FILE_BYTES + 1), /^app\.yaml: it is over the limit of 8 MiB/],
])('%s is refused with its place and cause', ([, content, message]) => {
  expect(() => values(content)).toThrow(message);
});

test('a large map, and an anchor that is used often, are read', () => {
  expect(Object.keys(values(lines(60_000, (n) => `key${n}: v`))[0])).toHaveLength(60_000);
  const shared = `- &job {image: busybox, args: [a, b]}\n${lines(12_000, (n) => `- {<<: *job, name: n${n}}`)}`;
  expect(values(shared)[0].at(-1)).toEqual({ image: 'busybox', args: ['a', 'b'], name: 'n11999' });
});

test('an alias means the last anchor of its name before it', () => {
  expect(values('[&a 1, *a, &b [&a 2, *a], *a, &a 3, *b, *a]')).toEqual([[1, 1, [2, 2], 2, 3, [2, 2], 3]]);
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
