import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const minutes = 60_000;

/** It measures how soon work resumes, so it has the machine to itself. */
const TIMED = 'test/faults/kills.test.ts';

/** Each has a command of its own. */
const APART = ['faults', 'model', 'package', 'console', 'cluster', 'upgrade'];

const ALL = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.test.ts') && !APART.includes(file.split('/')[0] ?? ''))
  .map((file) => `test/${file}`);

/** How Windlass is installed and run. The rest is what it then does. */
const DEPLOY = ALL.filter((file) => /^test\/(deploy\/|local-cluster\/|cli\/(serve|dev)\.)/.test(file));
const MAIN = ALL.filter((file) => !DEPLOY.includes(file));

/** These keep to their own namespaces, so each worker starts one cluster for them all. */
const SHARING = MAIN.filter((file) => readFileSync(file, 'utf8').includes('support/feature.js'));

/** For suites that run two clusters at once. On a busy machine, a Go server's spare threads only spin. */
const CROWDED = { env: { GOMAXPROCS: '1' } };

/** Begun late, one of these runs on alone while a core is idle. A fresh clone has no timings to go by. */
const LONGEST = /\/test\/(operation\/operation|provider\/takeover|faults\/every-write|cli\/(serve|dev))\.test\.ts$/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const group = (file: TestSpecification) => file.project.config.sequence.groupOrder;
    const rank = (file: TestSpecification) => (LONGEST.test(file.moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => group(a) - group(b) || rank(a) - rank(b));
  }
}

const project = (name: string, include: string[], options = {}) => ({
  extends: true as const,
  test: { name, include, ...options },
});

export default defineConfig({
  test: {
    // The tests wait about as much as they compute.
    maxWorkers: 2,
    maxConcurrency: 6,
    sequence: { sequencer: LongestFirst },
    testTimeout: 5 * minutes,
    hookTimeout: 5 * minutes,
    projects: [
      project(
        'main',
        MAIN.filter((file) => !SHARING.includes(file)),
        CROWDED,
      ),
      project('main-shared', SHARING, { ...CROWDED, isolate: false, sequence: { groupOrder: 1 } }),
      project('faults-timed', [TIMED], { testTimeout: 10 * minutes }),
      project('faults', ['test/faults/**/*.test.ts'], {
        ...CROWDED,
        exclude: [TIMED],
        testTimeout: 10 * minutes,
        sequence: { groupOrder: 1 },
      }),
      // A long run takes as long as it is asked to, and each of its waits has a limit of its own.
      project('model', ['test/model/**/*.test.ts'], { testTimeout: 0 }),
      project('console', ['test/console/*.test.ts']),
      project('deploy', DEPLOY, CROWDED),
      project('cluster', ['test/cluster/*.test.ts'], { testTimeout: 10 * minutes }),
      project('upgrade', ['test/upgrade/*.test.ts'], CROWDED),
      project('package', ['test/package/*.test.ts'], { testTimeout: 10 * minutes }),
    ],
  },
});
