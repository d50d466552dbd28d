import { defineConfig } from 'vitest/config';

const minutes = 60_000;

/** It measures how soon work resumes, so it has the machine to itself. */
const TIMED = 'test/faults/kills.test.ts';

export default defineConfig({
  test: {
    // Every file that needs a cluster loads the whole machine.
    fileParallelism: false,
    maxConcurrency: 6,
    testTimeout: 2 * minutes,
    hookTimeout: 5 * minutes,
    projects: [
      {
        extends: true,
        test: { name: 'main', include: ['test/**/*.test.ts'], exclude: ['test/{faults,package,console,cluster}/**'] },
      },
      {
        extends: true,
        test: {
          name: 'faults',
          include: ['test/faults/**/*.test.ts'],
          exclude: [TIMED],
          testTimeout: 10 * minutes,
          // Most of these wait for a timeout more than they compute.
          fileParallelism: true,
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
        },
      },
      { extends: true, test: { name: 'faults-timed', include: [TIMED], testTimeout: 10 * minutes } },
      { extends: true, test: { name: 'console', include: ['test/console/*.test.ts'] } },
      { extends: true, test: { name: 'cluster', include: ['test/cluster/*.test.ts'], testTimeout: 10 * minutes } },
      { extends: true, test: { name: 'package', include: ['test/package/*.test.ts'], testTimeout: 10 * minutes } },
    ],
  },
});
