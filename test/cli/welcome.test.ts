import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { commandAlias } from '../../cli/dev/welcome.js';

const dir = mkdtempSync(join(tmpdir(), "windlass's checkout "));
afterAll(() => rmSync(dir, { recursive: true }));

const [ours, another] = ['ours', 'another'].map((name) => {
  writeFileSync(join(dir, name), `#!/bin/sh\necho ${name} "$@"`, { mode: 0o755 });
  return join(dir, name);
});

function installed(program: string, folder: string) {
  mkdirSync(join(dir, folder), { recursive: true });
  symlinkSync(program, join(dir, folder, 'windlass'));
  return join(dir, folder);
}

test('the alias runs the command, whatever its folder is called', () => {
  const script = `${commandAlias(ours, '')}\nwindlass status`;
  expect(execFileSync('sh', { input: script, encoding: 'utf8' })).toBe('ours status\n');
});

test('it is left out only if another terminal finds this very command', () => {
  const [global, older] = [installed(ours, 'global'), installed(another, 'older')];
  expect(commandAlias(ours, `${global}:${older}`)).toEqual([]);
  expect(commandAlias(ours, `${older}:${global}`)).toHaveLength(1);
  expect(commandAlias(ours, installed(ours, 'node_modules/.bin'))).toHaveLength(1);
});
