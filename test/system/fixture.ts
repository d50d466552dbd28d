import { test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { type Stack, startStack } from '../support/stack.js';
import { gatewayEnv, startGateway, SystemBox } from './support.js';

/** Tests that share a stack with Valkey and two gateways. */
export const systemTest = test.extend<{ stack: Stack & { gateways }; system: SystemBox }>({
  stack: [
    // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const stack = await startStack({ valkey: true });
      try {
        const gateways = await Promise.all([startGateway(stack), startGateway(stack)]);
        await stack.serve('run', gatewayEnv(...gateways));
        await use({ ...stack, gateways });
      } finally {
        await stack.stop();
      }
    },
    { scope: 'file' },
  ],
  system: async ({ stack, onTestFailed }, use) => {
    const box = await Sandbox.create(stack);
    onTestFailed(() => {
      const lines = stack.processes.flatMap(({ output }) => output.split('\n'));
      console.error(
        lines
          .filter((line) => line.includes(box.namespace) || /"level":[56]0/.test(line))
          .slice(-8)
          .join('\n'),
      );
    });
    await use(new SystemBox(box));
  },
});
