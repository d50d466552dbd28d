// Against a stand-in for ytt, which takes the same arguments.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { renderYtt } from '../../controllers/stamping/ytt.js';
import { writeYttStandIn } from './ytt-stand-in.js';

const dir = mkdtempSync(join(tmpdir(), 'windlass-ytt-'));
writeYttStandIn(dir);
beforeEach(() => void vi.stubEnv('PATH', dir));
afterAll(() => (vi.unstubAllEnvs(), rmSync(dir, { recursive: true })));

const render = async (program, params = {}, isConfidential = false) => renderYtt(program, { params }, isConfidential);

test("it gets the context as data, and none of the worker's environment", async () => {
  const params = { text: '"; $(rm) `x` --flag\n' };
  expect(await render('return { ...data.values, env: Object.keys(process.env) }', params)).toEqual({
    params,
    env: ['PATH'],
  });
});

test.concurrent.for([
  ['console.error("line 3: bad"); process.exit(1)', 'ytt failed: line 3: bad'],
  ['return "a: 1\\n---\\nb: 2"', 'one object, and printed 2'],
  ['return "a: ["', 'did not print YAML'],
  ['return "a: &a " + "x".repeat(50000) + "\\nb: [" + Array(9000).fill("*a") + "]"', 'aliases and merge keys repeat'],
  ['return "x".repeat(2 ** 21)', 'more than the limit of 1 MiB'],
  ['setInterval(() => {}, 1000)', 'longer than the limit of 4 s'],
])('%s', async ([program, message], { expect }) => {
  await expect(render(program)).rejects.toThrow(message);
});

test('an input that no argument can hold is refused', async () => {
  await expect(render('', { big: 'x'.repeat(2 ** 17) })).rejects.toThrow(
    'data.values.params is larger than the limit of 128 KiB',
  );
});

test('its message is withheld when an input is from a Secret', async () => {
  await expect(render('throw data.values.params.key', { key: 'swordfish' }, true)).rejects.toThrow(
    /^ytt failed: its message may quote a Secret$/,
  );
});

test('it says so when there is none', async () => {
  vi.stubEnv('PATH', join(dir, 'nowhere'));
  await expect(render('return {}')).rejects.toThrow("there is no ytt program on the worker's PATH");
});
