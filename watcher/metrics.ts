// What the objects' status says, for Prometheus. Only the leading watcher counts, so nothing is counted twice.
import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import type { AppDeployment } from '../api/app-deployment.js';
import type { Managed } from '../api/kind.js';
import { isDeleted } from '../api/requests.js';
import { awaitsApproval } from '../plan/app-deployment/approval.js';
import type { State } from '../plan/outline.js';
import { isUndo } from '../api/steps/step.js';
import { summaryOf } from '../plan/kinds.js';

/** What a running watcher has seen. */
export interface WatchState {
  objects(): Iterable<Managed>;
  /** For each watch, how long ago the API server was last heard from. */
  silences(): { resource: string; ms: number }[];
}

const STATES: State[] = ['ready', 'working', 'waiting', 'failed', 'idle'];
const BUCKETS_S = [0.25, 1, 2.5, 5, 15, 60, 300, 900, 3600];

/** The name of a step is one of a few words. Where the user names the steps, the workflow stands for them all. */
function stepOf(object: Managed | undefined): string | undefined {
  const { work, workflow } = object?.status ?? {};
  return work?.step ?? (object && summaryOf(object).state === 'working' ? workflow?.type : undefined);
}

function isFailingTeardown(object: Managed): boolean {
  const { work } = object.status ?? {};
  const failing = Boolean(work?.failures) || summaryOf(object).state === 'failed';
  return isDeleted(object) ? failing : work?.step === 'compensate' && work.failures > 0;
}

const having = (test: (app: AppDeployment) => unknown) => (apps: AppDeployment[]) => apps.filter(test).length;

function secondsWaited({ status }: AppDeployment): number {
  return status?.plan ? (Date.now() - Date.parse(status.plan.since)) / 1000 : 0;
}

/** Of AppDeployments, which include the applications of Operations. */
const SAFE_CHANGE_GAUGES: [name: string, help: string, measure: (apps: AppDeployment[]) => number][] = [
  ['awaiting_approval', 'AppDeployments that await approval.', having(awaitsApproval)],
  [
    'oldest_approval_age_seconds',
    'How long the oldest of them has waited.',
    (apps) => apps.filter(awaitsApproval).reduce((most, app) => Math.max(most, secondsWaited(app)), 0),
  ],
  ['drifted', 'AppDeployments that have drifted.', having(({ status }) => status?.drift?.found)],
  [
    'drift_checks_failing',
    'AppDeployments whose last check for drift failed.',
    having(({ status }) => status?.drift?.failure),
  ],
  [
    'waiting_for_slot',
    'AppDeployments that wait for a slot.',
    having(({ status }) => status?.slot && !status.slot.held),
  ],
];

export class WatcherMetrics {
  /** Set while this process leads. */
  watchState: WatchState | undefined;
  readonly #began = new Map<string, number>();
  readonly #durations: Histogram<'kind' | 'step'>;
  readonly #retries: Counter<'kind' | 'step'>;
  readonly #compensations: Counter<'kind'>;

  constructor(registry: Registry, kinds: string[]) {
    const named = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
      name: `windlass_${name}`,
      help,
      registers: [registry],
    });
    const labelNames = ['kind', 'step'] as const;
    this.#durations = new Histogram({
      ...named('step_duration_seconds', 'How long steps took, retries included.'),
      labelNames,
      buckets: BUCKETS_S,
    });
    this.#retries = new Counter({
      ...named('retries_total', 'Attempts that failed.'),
      labelNames,
    });
    this.#compensations = new Counter({
      ...named('compensations_total', 'Undos that began, rollbacks included.'),
      labelNames: ['kind'],
    });
    for (const kind of kinds) this.#compensations.inc({ kind }, 0);

    const gauge = (
      name: string,
      help: string,
      labels: string[],
      fill: (it: Gauge, watched: WatchState) => void,
    ): void => {
      const collect = (): void => {
        made.reset();
        if (this.watchState) fill(made, this.watchState);
      };
      const made: Gauge = new Gauge({ ...named(name, help), labelNames: labels, collect });
    };
    gauge('leader', 'Whether this watcher leads.', [], (it) => it.set(1));
    gauge('objects', 'Objects by kind and state.', ['kind', 'state'], (it, watched) => {
      for (const kind of kinds) for (const state of STATES) it.set({ kind, state }, 0);
      for (const object of watched.objects()) it.inc({ kind: object.kind, state: summaryOf(object).state });
    });
    gauge('teardowns_failing', 'Objects whose teardown has failed, also as an undo.', ['kind'], (it, watched) => {
      for (const kind of kinds) it.set({ kind }, 0);
      for (const object of watched.objects()) if (isFailingTeardown(object)) it.inc({ kind: object.kind });
    });
    for (const [name, help, measure] of SAFE_CHANGE_GAUGES) {
      gauge(name, help, [], (it, watched) => {
        it.set(measure([...watched.objects()].filter(({ kind }) => kind === 'AppDeployment') as AppDeployment[]));
      });
    }
    gauge('watch_age_seconds', 'Since the API server was last heard from on a watch.', ['resource'], (it, watched) => {
      for (const { resource, ms } of watched.silences().sort((a, b) => a.ms - b.ms)) it.set({ resource }, ms / 1000);
    });
  }

  /** A step that was under way when the object was first seen has no known beginning, and is not timed. */
  observe(before: Managed | undefined, after: Managed | undefined): void {
    if (!before) return;
    const { kind, metadata } = before;
    const [past, present] = [before.status?.work, after?.status?.work];
    if (present && present.failures > (past?.id === present.id ? past.failures : 0))
      this.#retries.inc({ kind, step: present.step });

    const [ended, begun] = [stepOf(before), stepOf(after)];
    if (ended === begun) return;
    if (isUndo(begun)) this.#compensations.inc({ kind });
    const began = this.#began.get(metadata.uid);
    if (ended && began) this.#durations.observe({ kind, step: ended }, (performance.now() - began) / 1000);
    if (begun) this.#began.set(metadata.uid, performance.now());
    else this.#began.delete(metadata.uid);
  }

  endTerm(): void {
    this.watchState = undefined;
    this.#began.clear();
  }
}
