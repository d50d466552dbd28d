// A team's worker in a Temporal namespace of its own. It uses no Windlass code, and writes to the tests' ledgers.
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { NativeConnection, Worker } from '@temporalio/worker';

const pathOf = (...parts) => join(process.env.LEDGERS, ...parts);
const note = async (namespace, line) => appendFileSync(pathOf(namespace, 'ledger'), `${line}\n`);

async function work(namespace, name, step, argument) {
  writeFileSync(pathOf(namespace, `${name}.${step}.json`), JSON.stringify(argument));
  await note(namespace, `${name} ${step} began`);
  while (existsSync(pathOf(namespace, `hold.${name}.${step}`))) await setTimeout(100);
  await note(namespace, `${name} ${step} ${argument.input.fails && step !== 'down' ? 'failed' : 'ok'}`);
}

const worker = await Worker.create({
  connection: await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS }),
  namespace: 'platform',
  taskQueue: 'team',
  workflowsPath: fileURLToPath(new URL('workflows.js', import.meta.url)),
  activities: { work, note },
});
console.log('Polling');
await worker.run();
