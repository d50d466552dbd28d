// The rules of docs/app-deployment.md: what each AppDeployment of a namespace has to do next, given the others.
import { isDeepStrictEqual as same } from 'node:util';
import type { App, Input, Step, StepName } from './app.js';
import type { Values } from './log.js';

export type Verdict =
  { is: 'running' | 'ready' | 'failed' | 'gone' } | { is: 'waiting'; reason: string } | { is: 'due'; step: Step };

function variables(prefix: string, outputs: Values = {}): Values {
  return Object.fromEntries(Object.entries(outputs).map(([key, value]) => [`${prefix}_${key}`.toUpperCase(), value]));
}

export class Graph {
  readonly apps = new Map<string, App>();

  verdictOn(app: App): Verdict {
    if (app.pod) return { is: 'running' };
    const verdict = app.deleted ? this.#removal(app) : this.#provision(app);
    if (verdict.is !== 'due' && verdict.is !== 'gone') return verdict;
    if (app.suspended) return { is: 'waiting', reason: 'it is suspended' };
    const held = app.held && verdict.is === 'due' && verdict.step.name === 'provision';
    return held ? { is: 'waiting', reason: 'its Operation has yet to update it or what comes before it' } : verdict;
  }

  dueSteps(): Step[] {
    return [...this.apps.values()].flatMap((app) => {
      const verdict = this.verdictOn(app);
      return verdict.is === 'due' ? [verdict.step] : [];
    });
  }

  /** Makes the changes that take no pod. */
  settle() {
    for (const app of this.apps.values()) {
      if (app.pod) continue;
      if (!app.needsTeardown) app.uses = [];
      if (!app.suspended && !this.#isLaterAttempt(app)) app.retrying = undefined;
      if (this.verdictOn(app).is !== 'ready') continue;
      app.failure = undefined;
      app.uses = app.spec.dependencies;
    }
    const gone = [...this.apps.values()].find((app) => this.verdictOn(app).is === 'gone');
    if (!gone) return;
    this.apps.delete(gone.name);
    this.settle();
  }

  inputOf({ spec }: App): Input {
    const handedOn = spec.dependencies.map((name) => variables(`DEP_${name}`, this.apps.get(name)?.outputs));
    return { script: spec.script, env: Object.assign({}, ...handedOn) };
  }

  /** Why a provision of this object could not start now, if it could not. */
  obstacleTo(app: App): string | undefined {
    const unready = app.spec.dependencies.find((name) => !this.#isReady(this.apps.get(name)));
    return unready ? `its dependency ${unready} is not Ready` : this.#workAmong(this.#upstreamOf(app));
  }

  #removal(app: App): Verdict {
    const user = [...this.apps.values()].find(({ uses }) => uses.includes(app.name));
    if (user) return { is: 'waiting', reason: `its dependant ${user.name} has to go first` };
    return app.needsTeardown && app.spec.hasTeardown ? this.#due(app, 'teardown') : { is: 'gone' };
  }

  #provision(app: App): Verdict {
    const input = this.inputOf(app);
    const obstacle = this.obstacleTo(app);
    // New outputs count as a change only once nothing stands in the way of running with them.
    const stands = (past?: Input) => same(past, input) || (obstacle && same(past?.script, input.script));

    if (stands(app.failure?.input)) return app.failure.undo ? this.#due(app, app.failure.undo) : { is: 'failed' };
    if (stands(app.applied) && (!obstacle || !this.#hasNewDependency(app))) return { is: 'ready' };
    const reason = this.#isLaterAttempt(app) ? this.#obstacleToLaterAttempt(app) : obstacle;
    return reason ? { is: 'waiting', reason } : this.#due(app, 'provision');
  }

  #due(app: App, name: StepName): Verdict {
    const input = name === 'rollback' ? app.lastGood : this.inputOf(app);
    const teardown = { env: { ...input.env, ...variables('OUTPUT', app.outputs) } };
    const job = name === 'provision' || name === 'rollback' ? input : teardown;
    return { is: 'due', step: { app: app.name, name, ...job } };
  }

  #isReady(app?: App) {
    return app !== undefined && this.verdictOn(app).is === 'ready';
  }

  #hasNewDependency({ spec, uses }: App) {
    return spec.dependencies.some((name) => !uses.includes(name));
  }

  #isLaterAttempt(app: App) {
    if (!same(app.retrying?.input, this.inputOf(app))) return false;
    return !this.#hasNewDependency(app) || !this.obstacleTo(app);
  }

  /** It has begun, so it does not wait for what will not move until a person acts. */
  #obstacleToLaterAttempt(app: App) {
    // What another object waits for is upstream too, and is judged by itself.
    const onlyWaits = (other: App) => this.verdictOn(other).is !== 'due' && this.obstacleTo(other) !== undefined;
    const moves = (other: App) =>
      other.pod || !(other.suspended || this.verdictOn(other).is === 'failed' || onlyWaits(other));
    return this.#workAmong(this.#upstreamOf(app).filter(moves));
  }

  #upstreamOf(app: App): App[] {
    const names = new Set(app.spec.dependencies);
    for (const name of names) for (const next of this.apps.get(name)?.spec.dependencies ?? []) names.add(next);
    return [...names].flatMap((name) => this.apps.get(name) ?? []);
  }

  #workAmong(upstream: App[]): string | undefined {
    for (const other of upstream) {
      const work = this.#workOf(other);
      if (work) return `${other.name}, which is upstream, ${work}`;
    }
    return undefined;
  }

  #workOf(app: App): string | undefined {
    if (app.pod) return 'is running';
    if (app.deleted) return undefined;
    if (app.held) return 'is about to be updated by its Operation';
    if (!app.applied) return 'has no finished provision';
    const { script, env } = this.inputOf(app);
    const rolledBack = same(app.failure?.input.script, script);
    if (!rolledBack && (!same(app.applied.script, script) || this.#hasNewDependency(app))) return 'has been edited';
    const cutOff = app.spec.dependencies.some((name) => this.apps.get(name)?.deleted ?? true);
    return cutOff || same(app.applied.env, env) ? undefined : 'has yet to run with new outputs';
  }
}
