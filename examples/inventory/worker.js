// An ordinary Temporal worker, which knows nothing of Windlass. Its inventory only prints.
import { fileURLToPath } from 'node:url';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';

Runtime.install({ logger: new DefaultLogger('WARN') });

const idOf = (key) => `record-${key.slice(0, 8)}`;

const worker = await Worker.create({
  connection: await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS }),
  namespace: 'platform',
  taskQueue: 'inventory',
  workflowsPath: fileURLToPath(new URL('workflows.js', import.meta.url)),
  activities: {
    async putRecord(key, { owner, host }) {
      console.log(`Stored ${idOf(key)}: ${host} belongs to ${owner}`);
      return idOf(key);
    },
    async removeRecord(key) {
      console.log(`Removed ${idOf(key)}`);
    },
  },
});
console.log('The inventory worker is polling');
await worker.run();
