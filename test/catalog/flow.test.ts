import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { compile } from '../../sdk/flow/expression.js';
import { questionsOf, readFlow, runFlow, setAt, typedValue } from '../../sdk/flow/index.js';

function read(flow) {
  const warnings = [];
  const steps = readFlow(flow, (warning) => warnings.push(warning));
  return { steps, questions: questionsOf(steps), warnings };
}

const answer = async (flow, given = {}) =>
  (await runFlow(read(flow).steps, ({ question }) => given[question.name] ?? question.default)).answers;

describe('conditions', () => {
  const answers = { db: 'mysql', size: 3, extras: ['a', 'b'], on: false };

  test.each([
    [`return value === 'Y' || 'Enter \\'Y\\''`, 'N', "Enter 'Y'"],
    [`return value === 'Y' || 'Enter Y'`, 'Y', true],
    ['answers.db == "mysql" && !answers.on', '', true],
    ["answers['size'] * 2 + 1 >= 7", '', true],
    ["answers.extras.includes('b') && ['x', 'y'].indexOf(value) === 1", 'y', true],
    ['if (value.trim().length < 3) { return `${value} is short`; } else return true', ' a ', ' a  is short'],
    ['const n = parseInt(value); return isNaN(n) ? "no" : n % 2', '7', 1],
    ['/^[a-z]+$/i.test(value)', 'Abc', true],
    ['(input, all) => input.startsWith(all.db)', 'mysql-1', true],
    ['function (input) { return !!input.match(/\\d/) }', 'abc', false],
    ['answers.missing.length', '', undefined],
    ['answers.constructor ?? value.__proto__ ?? answers.extras.map ?? "nothing"', 'x', 'nothing'],
  ])('%s', (source, value, expected) => {
    expect(compile(source, ['value', 'answers'])(value, answers)).toBe(expected);
  });

  test.each([
    'globalThis.touched = true',
    'process.version',
    'require("os")',
    'this',
    'value.constructor.constructor("return 1")()',
    'value["trim"]()',
    'while (true) {}',
    'answers.db = "other"',
    'new Date()',
    'import("os")',
    '[() => 1]',
    'return (',
    `${'1+'.repeat(1000)}1`,
  ])('what is beyond the language is not run, and earns a warning: %.40s', (when) => {
    const { questions, warnings } = read({ prompts: [{ name: 'A', when }] });
    expect(warnings).toEqual([expect.stringMatching(/^flow\.prompts\[0\]\.when is ignored, because /)]);
    expect(questions[0].when).toBeUndefined();
    expect(globalThis.touched).toBeUndefined();
  });

  test('a slow pattern and a growing text are stopped', async () => {
    const slow = { prompts: { name: 'A', validate: '/^(a+)+$/.test(value)' } };
    await expect(answer(slow, { A: `${'a'.repeat(60)}!` })).rejects.toThrow(/"validate" of A .*timed out/);
    const doubling = { prompts: { name: 'A', validate: `var v = value; ${'var v = v + v; '.repeat(40)} return v` } };
    await expect(answer(doubling, { A: 'a' })).rejects.toThrow(/builds a text of more than/);
  });

  test('that are each within their limit are stopped once they have taken too long together', async () => {
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
    onTestFinished(() => clock.mockRestore());
    const inOne = { prompts: { name: 'A', when: Array(50).fill('/a/.test("a")').join(' && ') } };
    const inMany = Array.from({ length: 50 }, () => ({ skip: 'true', prompts: [] }));
    for (const flow of [inOne, inMany]) await expect(answer(flow)).rejects.toThrow('longer than the limit of 3 s');
  });
});

describe('a flow', () => {
  test('goes through steps and sections in order, and leaves out what does not apply', async () => {
    const flow = [
      { prompts: [{ type: 'confirm', name: 'mail', default: 'yes' }] },
      { skip: '!answers.mail', sections: [{ title: 'SMTP', prompts: [{ name: 'HOST', default: 'smtp' }] }] },
      { prompts: [{ type: 'number', name: 'PORT', default: 25, when: 'return answers.HOST' }] },
    ];
    expect(await answer(flow)).toEqual({ mail: true, HOST: 'smtp', PORT: 25 });
    expect(await answer(flow, { mail: 'no' })).toEqual({ mail: false });
    expect(read(flow).questions[1].section).toBe('SMTP');
  });

  test("a list's default is a value or an index, and a time zone's is UTC", async () => {
    const prompts = [
      { type: 'list', name: 'byIndex', choices: ['a', 'b'], default: 1 },
      { type: 'rawlist', name: 'byValue', choices: [4, 1, 2], default: 2 },
      { type: 'checkbox', name: 'some', choices: [{ name: 'X', value: 'x', checked: true }, 'y'] },
      { type: 'list', name: 'TZ', default: 1, c6o: { dataSource: 'timezone' } },
    ];
    expect(await answer({ prompts })).toEqual({ byIndex: 'b', byValue: 2, some: ['x'], TZ: 'UTC' });
    expect(await answer({ prompts }, { some: 'x, y', TZ: 'europe/paris' })).toMatchObject({
      some: ['x', 'y'],
      TZ: 'Europe/Paris',
    });
    expect((await answer({ prompts }, { TZ: 'Asia/Kolkata' })).TZ).toBe('Asia/Kolkata');
    await expect(answer({ prompts }, { TZ: 'Mars/Base' })).rejects.toThrow(/must be a time zone/);
  });

  test('spaces alone answer no required question, and stay as they are in an optional one', async () => {
    const prompts = [{ name: 'USER', c6o: { required: true } }, { name: 'SEPARATOR' }];
    await expect(answer({ prompts }, { USER: ' \t' })).rejects.toThrow('It is required, and cannot be only spaces.');
    expect(await answer({ prompts }, { USER: ' a', SEPARATOR: ' ' })).toEqual({ USER: ' a', SEPARATOR: ' ' });
  });

  test('names every problem at once, and never quotes a secret', async () => {
    const prompts = [
      { name: 'USER', c6o: { required: true, label: 'User name' } },
      { type: 'number', name: 'N', c6o: { min: 1, max: 3 } },
      { name: 'CODE', c6o: { maxlength: 2 } },
      { type: 'password', name: 'PASS', validate: 'value + " is weak"', c6o: { errorMessage: 'Too weak' } },
    ];
    const error = await answer({ prompts }, { N: '9', CODE: 'abc', PASS: 'hunter2' }).catch((error) => error);
    expect(error.message.split('\n')).toEqual([
      'USER (User name) needs an answer.',
      '"9" is refused for N. It must be at most 3.',
      '"abc" is refused for CODE. It must have at most 2 characters.',
      'The answer is refused for PASS. Too weak.',
    ]);
  });

  test('a password is a secret whatever its target, and so is an answer whose target is misspelt', () => {
    const prompts = [
      { type: 'password', name: 'A' },
      { name: 'B', c6o: { target: 'secret', colour: 'red' } },
    ];
    const { questions, warnings } = read({ prompts });
    expect(questions.map(({ secret, target }) => [secret, target])).toEqual(Array(2).fill([true, 'secrets']));
    expect(warnings).toEqual([
      'flow.prompts[1].c6o.colour is not understood, and is ignored.',
      'flow.prompts[1].c6o.target "secret" is read as "secrets".',
    ]);
  });
});

describe('--set', () => {
  test('is typed only where that loses nothing', () => {
    expect(['2', '1.10', '007', 'true', 'yes', '["a"]', '"2"', ''].map(typedValue)).toEqual([
      2,
      '1.10',
      '007',
      true,
      'yes',
      ['a'],
      '2',
      '',
    ]);
  });

  test('reaches into mappings and lists, and no prototype', () => {
    const spec = { volumes: [{ size: '1Gi' }], tag: 'a', old: 1 };
    setAt(spec, ['volumes', '0', 'size'], '2Gi');
    setAt(spec, ['constructor', 'x'], 1);
    setAt(spec, ['old'], '$unset');
    expect(spec).toEqual({ volumes: [{ size: '2Gi' }], tag: 'a', constructor: { x: 1 } });
    expect(() => setAt(spec, ['__proto__', 'x'], 1)).toThrow(/not a path/);
    expect(() => setAt(spec, ['volumes', '5', 'size'], 1)).toThrow(/volumes is a list of 1/);
    expect(() => setAt(spec, ['tag', 'x'], 1)).toThrow(/tag has no fields/);
  });
});
