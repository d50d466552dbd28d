import { spawn } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, onTestFinished, test } from 'vitest';
import { tryLock } from '../../local-cluster/programs/lock.js';
import { eventually, isRunning, linesOf, scratchDirectory } from './support.js';

// `timeout` moves to a process group of its own.
const TREE = `trap '' TERM; echo $$ >> pids; timeout 600 sh -c 'echo $$ >> pids; sleep 600' & sleep 600`;

const OWNER = `
  import { tryLock } from './lock.js';
  import { OwnedProcess } from './process.js';
  const start = (script) => OwnedProcess.start({ argv: ['sh', '-c', script], env: process.env });
  tryLock('lock');
  await start(${JSON.stringify(TREE)});
  await (await start('true')).exited;
  await start(${JSON.stringify(TREE)});
`;

test('when the owner is killed, its process trees end and its lock is free', async () => {
  const dir = scratchDirectory();
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const name of ['lock', 'process', 'sessions']) {
    const source = readFileSync(new URL(`../../local-cluster/programs/${name}.ts`, import.meta.url), 'utf8');
    writeFileSync(join(dir, `${name}.js`), ts.transpile(source, { target: ts.ScriptTarget.ES2023 }));
  }
  writeFileSync(join(dir, 'package.json'), '{"type":"module"}');
  writeFileSync(join(dir, 'owner.js'), OWNER);
  const owner = spawn(process.execPath, ['owner.js'], { cwd: dir, stdio: 'inherit' });
  onTestFinished(() => void owner.kill('SIGKILL'));
  const running = () => linesOf(join(dir, 'pids')).map(Number).filter(isRunning);
  await eventually(() => expect(running()).toHaveLength(4));
  expect(tryLock(join(dir, 'lock'))).toEqual({ heldBy: owner.pid });

  owner.kill('SIGKILL');
  await eventually(() => expect(running()).toEqual([]));
  await eventually(() => expect(tryLock(join(dir, 'lock'))).toHaveProperty('release'));
});
