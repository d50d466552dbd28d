// An ordinary Temporal worker, which knows nothing of Windlass. Its inventory only prints.
import { fileURLToPath } from 'node:url';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';

Runtime.install({ logger: new DefaultLogger('WARN') });

const worker = await Worker.create({
  connection: await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS }),
  namespace: 'platform',
  taskQueue: 'inventory',
  workflowsPath: fileURLToPath(new URL('workflows.js', import.meta.url)),
  activities: {
    async addRecord(key, { owner, host }) {
      const id = `record-${key.slice(0, 8)}`;
      console.log(`Added ${id}: ${host} belongs to ${owner}`);
      return id;
    },
    async removeRecord(id) {
      console.log(`Removed ${id}`);
    },
  },
});
console.log('The inventory worker is polling');
await worker.run();
