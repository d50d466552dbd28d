// Runs the commands of docs/tutorial.md as the page has them, and looks for the output that it shows.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { expect, onTestFinished, test } from 'vitest';
import { Command, ROOT, windlass } from '../support/command.js';
import { timelineOf } from '../support/timeline.js';

const PAGE = readFileSync(`${ROOT}docs/tutorial.md`, 'utf8');

/** Each block of commands, with the block of output that follows it. */
const [START, ...BLOCKS] = [...PAGE.matchAll(/```sh\n([^`]+)```(?:\s+```text\n([^`]+)```)?/g)].map(
  ([, commands, shown = '']) => ({ commands, shown }),
);

/** The page leaves out whole lines, and writes … for any part of a line. Columns may have any width. */
function patternOf(shown: string) {
  const line = (text: string) =>
    text
      .split('…')
      .map((part) =>
        part
          .trim()
          .replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
          .replace(/ +/g, ' +'),
      )
      .join('.*');
  return new RegExp(shown.trim().split('\n').map(line).join('[^]*'));
}

async function expectTimeline(address: string, link: string) {
  expect((await fetch(link)).status).toBe(200);
  const [workflowId, runId] = link.split('/').slice(-2).map(decodeURIComponent);
  const connection = await Connection.connect({ address });
  onTestFinished(() => connection.close());
  const { rows } = await timelineOf(new Client({ connection }).workflow.getHandle(workflowId, runId));
  const listed = [...PAGE.matchAll(/^\| `(.+)` +\| (Red|Green) /gm)];
  expect(rows).toMatchObject(listed.map(([, title, colour]) => ({ title, colour: colour.toLowerCase() })));
}

test('the tutorial works as it is written', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'windlass-test-'));
  // `npm start` is `windlass dev` after a build, which must not happen under the other tests.
  const [, flags] = /^npm start -- (.+)\n$/.exec(START.commands);
  const dev = windlass(['dev', ...flags.split(' ')], { env: { WINDLASS_DIR: dir } });
  onTestFinished(async () => {
    await dev.stop();
    rmSync(dir, { recursive: true, force: true });
  });
  await dev.says(/Press Ctrl-C/);
  const pasted = dev.output.match(/^ {2}(export|alias) .*/gm).join('\n');

  let printed = '';
  for (const { commands, shown } of BLOCKS) {
    const script = `shopt -s expand_aliases\n${pasted}\n${commands}`;
    const { code, output } = await new Command('bash', ['-eo', 'pipefail', '-c', script]).result();
    expect(output, commands).toMatch(patternOf(shown));
    expect(code, commands + output).toBe(shown.includes('ProvisionFailed') ? 1 : 0);
    printed += output;
  }

  const [, link] = /^Workflow provision: (\S+queue\S+)/m.exec(printed);
  await expectTimeline(/TEMPORAL_ADDRESS=(\S+)/.exec(pasted)[1], link);
});
