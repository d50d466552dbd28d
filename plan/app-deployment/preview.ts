import type { AppDeployment } from '../../api/app-deployment.js';
import { dependenciesOf, inputDigest, inputsFrom, isRerunOf, sameProvision } from './dependencies.js';
import { type Move, nextMove } from './next-move.js';
import { allOrders } from './orders.js';
import { acceptRerun } from './reruns.js';
import { type Order, typeOf } from '../step-types/order.js';
import { asReady, type Planned } from '../preview.js';
import { listSome } from '../problem.js';
import { acceptRetry } from '../work.js';

/** Plays one namespace forward, as if every provision succeeded. */
class Simulation {
  readonly #apps: Map<string, AppDeployment>;
  readonly #planned = new Map<string, Planned | undefined>();
  readonly #lookup = (name: string): AppDeployment | undefined => this.#apps.get(name);

  constructor(apps: AppDeployment[]) {
    this.#apps = new Map(apps.map((app) => [app.metadata.name, structuredClone(app)]));
  }

  /** Undefined for one that does not exist, or that is met again on a cycle. */
  plan(name: string): Planned | undefined {
    const app = this.#apps.get(name);
    if (!app || this.#planned.has(name)) return this.#planned.get(name);
    this.#planned.set(name, undefined);
    const upstream = dependenciesOf(app, this.#lookup).flatMap((dependency) => this.plan(dependency.name) ?? []);
    acceptRetry(app, (app.status ??= {}));
    acceptRerun(app);
    const move = nextMove(app, this.#lookup, []);
    const planned = { object: app, what: 'provision', ...this.#judge(app, move, upstream) };
    if (['run', 'mayRun', 'reuse'].includes(planned.action)) this.#succeed(app);
    this.#planned.set(name, planned);
    return planned;
  }

  #judge(app: AppDeployment, move: Move, upstream: Planned[]): Omit<Planned, 'object' | 'what'> & { what?: string } {
    const running = upstream.filter(({ order }) => order !== undefined);
    const order = 1 + Math.max(0, ...running.map((one) => one.order ?? 0));
    const jobs = (): Order[] => allOrders(app, inputsFrom(dependenciesOf(app, this.#lookup)));
    if (move.to === 'provision') return { action: 'run', order, why: this.#whyItRuns(app), jobs };
    if (move.to === 'plan' || move.to === 'approval')
      return { action: 'run', order, why: `${this.#whyItRuns(app)}, once it is approved`, jobs };
    if (move.to === 'wait') return { action: 'wait', why: move.report.message };
    if (move.to === 'rest' && move.report.state !== 'ready') {
      return { action: move.report.state === 'stalled' ? 'stall' : 'wait', why: move.report.message };
    }
    if (move.to === 'teardown' || move.to === 'release') return { action: 'stall', why: 'It is being deleted' };
    if (move.to !== 'rest' && move.to !== 'recheck') return { action: 'stall', why: app.status?.failure?.message };
    if (running.length === 0) return { action: 'reuse', why: 'its input is the same', jobs };
    const names = listSome(running.map(({ object }) => object.metadata.name));
    return { action: 'mayRun', order, why: `only if the outputs of ${names} change`, jobs };
  }

  #whyItRuns(app: AppDeployment): string {
    const { appliedInput, attemptedInput, work } = app.status ?? {};
    const input = inputDigest(app, dependenciesOf(app, this.#lookup));
    if (work?.input === input) return 'it is under way already';
    if (!appliedInput) return attemptedInput ? 'the last attempt did not succeed' : 'it is new';
    if (app.status?.rerun && isRerunOf(appliedInput, input)) return app.status.rerun.cause;
    return sameProvision(appliedInput, input)
      ? "its dependencies' outputs differ"
      : `spec.${typeOf(app.spec)} has changed`;
  }

  #succeed(app: AppDeployment): void {
    const appliedInput = inputDigest(app, dependenciesOf(app, this.#lookup));
    this.#apps.set(app.metadata.name, asReady(app, { appliedInput }));
  }
}

/** What is applied, and whatever else in the namespace would run because of it. */
export function simulate(applied: AppDeployment[], present: AppDeployment[]): Planned[] {
  const simulation = new Simulation([...present, ...applied]);
  const names = new Set(applied.map(({ metadata }) => metadata.name));
  const without = new Simulation(present.filter(({ metadata }) => !names.has(metadata.name)));
  const own = [...names].flatMap((name) => simulation.plan(name) ?? []);
  const knockOn = present.flatMap(({ metadata: { name } }) => {
    const planned = names.has(name) ? undefined : simulation.plan(name);
    return planned?.order && !without.plan(name)?.order ? [planned] : [];
  });
  return [...own, ...knockOn];
}
