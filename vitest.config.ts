import { readdirSync, readFileSync, statfsSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const minutes = 60_000;

/** It measures how soon work resumes, so it has the machine to itself. */
const TIMED = 'test/faults/kills.test.ts';

/** Each has a command of its own. */
const APART = ['faults', 'model', 'package', 'console', 'cluster', 'upgrade', 'examples', 'self-service'];

const ALL = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.test.ts') && !APART.includes(file.split('/')[0] ?? ''))
  .map((file) => `test/${file}`);

/** How Windlass is installed and run. The rest is what it then does. */
const DEPLOY = ALL.filter((file) => /^test\/(deploy\/|local-cluster\/|cli\/(serve|dev)\.)/.test(file));
const MAIN = ALL.filter((file) => !DEPLOY.includes(file));

const mentions = (file: string, pattern: RegExp) => pattern.test(readFileSync(file, 'utf8'));

/** These keep to their own namespaces, so each worker starts one cluster for them all. */
const SHARING = MAIN.filter((file) => mentions(file, /support\/feature\.js/));

/** These start no cluster and change nothing global, so they need not load every module anew. */
const PLAIN = MAIN.filter(
  (file) => mentions(file, /^\s*test[.(]/m) && !mentions(file, /feature\.js|fixture\.js|Stack|\brig\b|\bvi\.|Runtime/),
);

const FAULTS = readdirSync('test/faults')
  .filter((file) => file.endsWith('.test.ts'))
  .map((file) => `test/faults/${file}`)
  .filter((file) => file !== TIMED);

/** These leave their rig as they found it, so each worker starts one for them all. */
const SHARING_A_RIG = FAULTS.filter((file) => mentions(file, /rig\/fault-test\.js/));

/** A folder in memory that is large enough and can hold programs. There, etcd does not wait for a disk at each write. */
function memoryFolder() {
  if (process.env.TMPDIR || process.platform !== 'linux') return undefined;
  if (!mentions('/proc/mounts', /^\S+ \/dev\/shm tmpfs (?!\S*noexec)/m)) return undefined;
  const { bavail, bsize } = statfsSync('/dev/shm');
  return bavail * bsize > 4 * 2 ** 30 ? { TMPDIR: '/dev/shm' } : undefined;
}

/** For suites that run two clusters at once. On a busy machine, a Go server's spare threads only spin. */
const CROWDED = { env: { GOMAXPROCS: '1', ...memoryFolder() } };

const AFTER_TIMED = { ...CROWDED, testTimeout: 10 * minutes, sequence: { groupOrder: 1 } };

/** Begun late, one of these runs on alone while a core is idle. A fresh clone has no timings to go by. */
const LONGEST =
  /\/test\/(operation\/operation|provider\/takeover|faults\/every-write|model\/model|cli\/(serve|dev))\.test\.ts$/;

/** Projects keep the order of their list below, since a worker keeps its cluster only while the next file shares it. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const place = ({ project }: TestSpecification) => this.ctx.projects.indexOf(project);
    const rank = ({ moduleId }: TestSpecification) =>
      LONGEST.test(moduleId) ? 0 : PLAIN.some((file) => moduleId.endsWith(file)) ? 2 : 1;
    return (await super.sort(files)).sort((a, b) => place(a) - place(b) || rank(a) - rank(b));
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
        MAIN.filter((file) => !SHARING.includes(file) && !PLAIN.includes(file)),
        CROWDED,
      ),
      project('main-shared', [...SHARING, ...PLAIN], { ...CROWDED, isolate: false }),
      project('faults-timed', [TIMED], { testTimeout: 10 * minutes }),
      project('faults-shared', SHARING_A_RIG, { ...AFTER_TIMED, isolate: false }),
      project('faults', FAULTS, { ...AFTER_TIMED, exclude: SHARING_A_RIG }),
      // A long run takes as long as it is asked to, and each of its waits has a limit of its own.
      project('model', ['test/model/**/*.test.ts'], { ...CROWDED, testTimeout: 0 }),
      project('console', ['test/console/*.test.ts'], CROWDED),
      project('upgrade', ['test/upgrade/*.test.ts'], CROWDED),
      project('examples', ['test/examples/*.test.ts'], CROWDED),
      project('self-service', ['test/self-service/*.test.ts'], { ...CROWDED, isolate: false }),
      project('deploy', DEPLOY, CROWDED),
      project('cluster', ['test/cluster/*.test.ts'], { testTimeout: 10 * minutes }),
      project('package', ['test/package/*.test.ts'], { testTimeout: 20 * minutes }),
    ],
  },
});
