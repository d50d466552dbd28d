import { defineConfig } from 'vitest/config';

const minutes = 60_000;

export default defineConfig({
  test: {
    // Every file that needs a cluster loads the whole machine.
    fileParallelism: false,
    maxConcurrency: 6,
    testTimeout: 2 * minutes,
    hookTimeout: 5 * minutes,
    projects: [
      { extends: true, test: { name: 'main', include: ['test/**/*.test.ts'], exclude: ['test/{faults,package}/**'] } },
      { extends: true, test: { name: 'faults', include: ['test/faults/**/*.test.ts'], testTimeout: 10 * minutes } },
      { extends: true, test: { name: 'package', include: ['test/package/*.test.ts'], testTimeout: 10 * minutes } },
    ],
  },
});
