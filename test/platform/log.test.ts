// The built command, with a log that is flooded into a real pipe which nothing reads.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { cleanEnv, MAIN, ROOT } from '../support/command.js';

const LINES = 40_000;

/** Resolves once it has logged 40 MB and its event loop has turned. It then ends as every command does. */
async function flood(before?) {
  const script = `
    const { createLogger } = await import('${ROOT}dist/platform/log.js');
    const log = createLogger({ logLevel: 'info' });
    for (let line = 1; line <= ${LINES}; line++) {
      log.info({ line }, 'x'.repeat(1000));
      if (line % 1000 === 0) await new Promise(setImmediate);
    }
    console.error('still running');
    process.argv = ['node', 'windlass', 'status', '--kubeconfig', '/nonexistent'];
    process.execArgv = [];
    await import('${MAIN}');`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], { env: cleanEnv() });
  onTestFinished(() => void child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  before?.(child);
  expect(String(await once(child.stderr, 'data'))).toContain('still running');
  return { child, exited };
}

test('a full pipe blocks nothing, and gets the last lines before the exit', async () => {
  const { child } = await flood();
  await once(child.stderr, 'data');
  const output = await text(child.stdout);
  const records = output
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const numbers = records.flatMap(({ line }) => line ?? []);
  expect(output.length).toBeLessThan(5 * 1024 * 1024);
  expect(numbers).toEqual(numbers.toSorted((a, b) => a - b));
  expect(numbers.at(-1)).toBe(LINES);
  expect(records.find(({ line }) => !line).msg).toContain(`Dropped ${LINES - numbers.length} lines`);
});

test('a pipe whose reader has gone neither ends the process nor holds up its exit', async () => {
  const { exited } = await flood((child) => child.stdout.destroy());
  await exited;
});
