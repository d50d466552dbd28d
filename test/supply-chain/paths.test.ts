import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { attempt, Problem } from '../../plan/problem.js';
import { goYaml } from '../../plan/stamping/go-yaml.js';
import { findAll, findOne } from '../../plan/stamping/path.js';
import { expand, splitTags } from '../../plan/stamping/tags.js';
import { seeded } from '../properties/seed.js';

const DATA = {
  name: 'dogs',
  none: null,
  labels: { 'app.io/name': 'x', plain: 'y' },
  list: [10, 11, 12, 13],
  pets: [
    { name: 'rex', age: 3, good: true, best: 3, toys: [{ kind: 'ball' }] },
    { name: 'a)$(b', age: 9, good: false, best: 4 },
  ],
};

const json = fc.jsonValue({ maxDepth: 3 }).map((value) => JSON.parse(JSON.stringify(value)));
const soup = (...tokens) => fc.array(fc.constantFrom(...tokens), { maxLength: 12 }).map((parts) => parts.join(''));
const times = (choice) => Array(70).fill(choice).join();
const PATH_TOKENS = [...'.[]*,:\'"\\@$(){} -1', '..', '[?(', ')]', '==', '<', 'pets', 'list', 'name', 'true'];

describe('paths', () => {
  test.for([
    ['name', ['dogs']],
    ['{.name}', ['dogs']],
    [' $.name ', ['dogs']],
    ['none', [null]],
    ['labels.app\\.io/name', ['x']],
    ["labels['app\\.io/name']", ['x']],
    ["labels['app.io/name']", []],
    ["['labels'].plain", ['y']],
    ['labels.*', ['x', 'y']],
    ['list[-1]', [13]],
    ['list[1:3]', [11, 12]],
    ['list[-2:]', [12, 13]],
    ['list[::2]', [10, 12]],
    ['list[0, 2]', [10, 12]],
    ["pets[0]['name','age']", ['rex', 3]],
    ['pets[*].age', [3, 9]],
    ['..kind', ['ball']],
    ['pets[?(@.toys)].age', [3]],
    ['pets[?(@.name=="rex")].age', [3]],
    ["pets[?(@.name != 'rex')].age", [9]],
    ['pets[?(@.age>=3.5)].age', [9]],
    ['pets[?(@.age==@.best)].age', [3]],
    ['pets[?(@.good==false)].age', [9]],
    ['pets[?(@.toys[?(@.kind=="ball")])].age', [3]],
    ['list[?(@<11)]', [10]],
    ['constructor', []],
    ['list.length', []],
  ])('%s', ([path, found]) => expect(findAll(path, DATA)).toEqual(found));

  test.for([
    ['', 'empty'],
    ['list[', "at its end it needs an index, a slice, * or a 'key'"],
    ['pets[?(@.age>1 && @.good)]', 'at character 15 it needs )], since a filter has one comparison'],
    ['pets[?(@.name=~"r")]', 'a comparison or )]'],
    ['list[::0]', 'above 0'],
    ['nothing.here', 'there is no field "nothing"'],
    ['pets[?(@.age>99)]', 'no item passes the filter'],
    ['list[*]', 'matches 4 values'],
    ['list[4]', 'out of range for a list of 4'],
    ['list[1:9]', 'out of range'],
    ['labels[?(@.x)]', 'an object, which is no list'],
    ['pets[?(@.age=="3")]', 'cannot compare a number with a string'],
    ['a'.repeat(1025), 'at most 1024 characters'],
    [`a${'[?(@'.repeat(5)}${')]'.repeat(5)}`, 'nested at most 4 deep'],
    [
      `['pets','pets','pets','pets','pets','pets','pets'][${times('0')}][${times("'toys'")}][${times('0')}]`,
      'visits more than',
    ],
  ])('bad path %#', ([path, message]) => expect(() => findOne(path, DATA)).toThrow(message));

  test('any value is found by the path that leads to it', () => {
    const key = fc.string({ minLength: 1, maxLength: 6, unit: 'binary' });
    const property = fc.property(
      fc.array(fc.oneof(key, fc.nat(3)), { minLength: 1, maxLength: 6 }),
      json,
      (keys, value) => {
        const root = keys.reduceRight(
          (inner, at) => (typeof at === 'number' ? [...Array(at).fill(0), inner] : { [at]: inner }),
          value,
        );
        const path = keys.map((at) => (typeof at === 'number' ? `[${at}]` : `.${at.replace(/\W/g, '\\$&')}`)).join('');
        expect(findOne(`{${path}.}`, root)).toEqual(value);
      },
    );
    fc.assert(property, seeded);
  });

  test('a filter finds exactly the items that have the value', () => {
    const word = fc.oneof(soup(...PATH_TOKENS), fc.string({ unit: 'grapheme' }));
    const property = fc.property(fc.array(word), word, (others, wanted) => {
      const items = [...others, wanted].map((name) => ({ name }));
      expect(findAll(`[?(@.name==${JSON.stringify(wanted)})]`, items)).toEqual(
        items.filter(({ name }) => name === wanted),
      );
    });
    fc.assert(property, seeded);
  });

  test('any text is a path or a Problem, and both occur', () => {
    const kinds = new Set();
    const property = fc.property(
      soup(...PATH_TOKENS),
      (path) => void kinds.add(attempt(() => findAll(path, DATA)).constructor),
    );
    fc.assert(property, { ...seeded, numRuns: seeded.numRuns * 10 });
    expect(kinds).toEqual(new Set([Array, Problem]));
  });
});

describe('tags', () => {
  test.for([
    ['$(list)$', [10, 11, 12, 13]],
    ['$(none)$', null],
    ['$(list[0])$$(list[1])$', '1011'],
    ['is $(pets[0].toys)$\n$(name)$', 'is [{"kind":"ball"}]\ndogs'],
    ['$(unclosed', '$(unclosed'],
    ['echo $(date) $(name)$', 'echo $(date) dogs'],
    ['$(pets[0].toys[?(@.kind!="$(")].kind)$', 'ball'],
    [{ '$(name)$': ['$(name)$'] }, { '$(name)$': ['dogs'] }],
  ])('%j', ([template, result]) => expect(expand(template, DATA)).toEqual(result));

  test('an error names the field and the tag', () => {
    expect(() => expand({ a: [{ b: 'x $(none)$' }] }, DATA)).toThrow('.a[0].b: $(none)$: it is null');
    expect(() => expand({ a: '$()$' }, DATA)).toThrow('.a: $()$: the path is empty');
    expect(() => expand('$(params.port)$', { params: {} })).toThrow('nothing gives the param port a value');
  });

  test('a result past a limit is refused', () => {
    expect(() => expand('$(big)$'.repeat(5000), { big: 'x'.repeat(500_000) })).toThrow('limit of 1 MiB');
    const deep = Array.from({ length: 60 }).reduce((inner) => [inner], '$(deep)$');
    expect(() => expand(deep, { deep })).toThrow('nested deeper than the limit of 100');
  });

  test('splitting loses nothing, and leaves no whole tag in text', () => {
    const property = fc.property(soup('$(', ')$', '$', '(', ')', 'name', ' ', '"'), (text) => {
      const pieces = splitTags(text);
      expect(pieces.map((piece) => piece.text ?? `$(${piece.path})$`).join('')).toBe(text);
      for (const piece of pieces) expect(piece.text ?? '').not.toMatch(/\$\(.*\)\$/);
    });
    fc.assert(property, seeded);
  });

  test('what a tag gives keeps its type, and is never expanded', () => {
    const property = fc.property(fc.oneof(json, soup('$(', ')$', 'value', '$&')), (value) => {
      expect(expand({ whole: '$(value)$' }, { value })).toEqual({ whole: value });
      if (value === null) return;
      const inText = expand('<$(value)$>', { value }).slice(1, -1);
      expect(typeof value === 'string' ? inText : JSON.parse(inText)).toEqual(value);
    });
    fc.assert(property, seeded);
  });
});

describe("Go's YAML", () => {
  test.for([
    ['plain', 'plain\n'],
    ['5', '"5"\n'],
    ['yes', '"yes"\n'],
    ['a: b', "'a: b'\n"],
    ['https://x/y:1', 'https://x/y:1\n'],
    ['one\ntwo', '|-\n    one\n    two\n'],
    [
      { b10: [], b9: { c: 1.5 }, a: [{ d: { e: null }, f: true }] },
      'a:\n    - d:\n        e: null\n      f: true\nb9:\n    c: 1.5\nb10: []\n',
    ],
  ])('%j', ([value, text]) => expect(goYaml(value)).toBe(text));

  test('reads back as the same value', () => {
    const text = soup('\n', ' ', '#', ': ', '-', "'", '"', '1', 'é', '😀', '\t', 'null', 'a');
    const property = fc.property(
      fc.oneof(json, fc.dictionary(text, fc.array(text), { noNullPrototype: true })),
      (value) => {
        expect(parse(goYaml({ value }))).toEqual({ value });
      },
    );
    fc.assert(property, seeded);
  });
});
