import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'vitest';
import { Sandbox } from '../../support/sandbox.js';
import { startStack } from '../../support/stack.js';
import { ChainBox, installCrd, widgets } from '../chain-box.js';
import { writeYttStandIn } from '../ytt-stand-in.js';

/** Windlass is started by the first test that asks for `chain`, so that the cutover can come before it. */
export const onCluster = test.extend({
  stack: [
    // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const stack = await startStack({ node: 'none' });
      try {
        await installCrd(stack.kube, widgets);
        await use(stack);
      } finally {
        await stack.stop();
      }
    },
    { scope: 'file' },
  ],
  served: [
    async ({ stack }, use) => {
      const bin = join(stack.dir, 'bin');
      mkdirSync(bin);
      writeYttStandIn(bin);
      await use(await stack.serve('run', { PATH: bin + delimiter + process.env.PATH }));
    },
    { scope: 'file' },
  ],
  /** Its account has no rights. */
  bare: async ({ stack, served, onTestFailed }, use) => {
    const box = await Sandbox.create(stack);
    const lines = () => served.output.split('\n').filter((line) => line.includes(box.namespace));
    onTestFailed(() => console.error(lines().slice(-12).join('\n')));
    await use(new ChainBox(box));
  },
  chain: async ({ bare }, use) => use(await bare.grantAll()),
});

export const feature = onCluster.concurrent;
