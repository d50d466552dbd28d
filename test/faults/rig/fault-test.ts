import { test } from 'vitest';
import { type Rig, startRig } from './rig.js';

/** Tests that share a rig, with a worker and a watcher running. The next file gets it too, so leave both running. */
export const faultTest = test.extend<{ rig: Rig }>({
  rig: [
    // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const rig = await startRig();
      try {
        await rig.startWindlass();
        await use(rig);
      } finally {
        await rig.stop();
      }
    },
    { scope: 'worker' },
  ],
});
