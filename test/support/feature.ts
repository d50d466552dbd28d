import { test } from 'vitest';
import { Sandbox } from './sandbox.js';
import { type Stack, startStack } from './stack.js';

/** Tests that share one cluster and one `windlass run`, and run side by side in namespaces of their own. */
export const feature = test.extend<{ stack: Stack; box: Sandbox }>({
  stack: [
    // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const stack = await startStack();
      try {
        await stack.serve();
        await use(stack);
      } finally {
        await stack.stop();
      }
    },
    { scope: 'worker' },
  ],
  box: async ({ stack, onTestFailed }, use) => {
    const box = await Sandbox.create(stack);
    onTestFailed(() => {
      const lines = stack.processes.flatMap(({ output }) => output.split('\n'));
      console.error(
        lines
          .filter((line) => line.includes(box.namespace))
          .slice(-25)
          .join('\n'),
      );
    });
    await use(box);
  },
}).concurrent;
