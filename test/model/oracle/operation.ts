// The rules of docs/operations.md: which AppDeployments an Operation creates, changes and deletes, and when.
import { isDeepStrictEqual as same } from 'node:util';
import { App } from './app.js';
import type { Graph } from './graph.js';
import type { Specs } from './log.js';

/** How far the AppDeployments are from a set of applications. */
interface Progress {
  done: boolean;
  failed: App[];
  /** Those whose turn it is, and that are neither Ready nor Failed. */
  busy: App[];
  /** What the Operation has to write now. */
  writes: (() => void)[];
}

export class Operation {
  deleted = false;
  suspended = false;
  #lastGood?: Specs;
  /** The applications that failed, and the undo while it is under way. */
  #failure?: { applications: Specs; undo?: 'rollback' | 'compensate' };

  constructor(
    private readonly graph: Graph,
    public applications: Specs,
  ) {}

  get gone() {
    return this.deleted && !this.suspended && this.graph.apps.size === 0;
  }

  retry() {
    if (!this.#failure?.undo) this.#failure = undefined;
    for (const app of this.graph.apps.values()) app.retry();
  }

  suspend(suspended: boolean) {
    this.suspended = suspended;
    for (const app of this.graph.apps.values()) app.suspend(suspended);
  }

  /** The phases that it may show now. */
  phases(): string[] {
    if (this.deleted) return ['Deleting'];
    if (this.suspended) return ['Reconciling', 'Reconciled', 'Failed'];
    if (this.#failure) return this.#failure.undo ? ['Reconciling', 'UndoFailed'] : ['Failed'];
    const { done, failed, busy } = this.#progressTo(this.applications);
    if (done && this.#besides(this.applications).length === 0) return ['Reconciled'];
    return failed.length > 0 && busy.length === 0 ? ['Failed'] : ['Reconciling'];
  }

  /** Makes one move, and returns whether there was one to make. */
  move(): boolean {
    if (this.suspended) return false;
    if (this.deleted) return this.#deleteAllBut({});
    if (this.#failure?.undo === 'compensate') return this.#finishUndo({});
    if (!same(this.#failure?.applications, this.applications)) this.#failure = undefined;
    if (!this.#failure) return this.#provision();
    return this.#failure.undo === 'rollback' && this.#rollBack();
  }

  #provision(): boolean {
    const { done, failed, busy, writes } = this.#progressTo(this.applications);
    if (done) {
      this.#lastGood = this.applications;
      return this.#deleteAllBut(this.applications);
    }
    const undo = this.#undo();
    if (undo && failed.length > 0) {
      this.#failure = { applications: this.applications, undo };
      return true;
    }
    // Nothing more is begun while an application undoes itself, since the whole change is about to be undone.
    if (undo && busy.some((app) => this.#isUndoingItself(app))) return false;
    writes.forEach((write) => write());
    return writes.length > 0;
  }

  #undo() {
    const keeps = Object.values(this.applications).some(({ onFailure }) => onFailure === 'Keep');
    if (keeps || same(this.#lastGood, this.applications)) return undefined;
    return this.#lastGood ? 'rollback' : 'compensate';
  }

  #isUndoingItself(app: App) {
    return app.failure?.undo && !app.deleted && same(app.failure.input, this.graph.inputOf(app));
  }

  #rollBack(): boolean {
    const { done, failed, writes } = this.#progressTo(this.#lastGood);
    if (done) return this.#finishUndo(this.#lastGood);
    writes.forEach((write) => write());
    // An undo is retried until it works.
    failed.forEach((app) => app.retry());
    return writes.length + failed.length > 0;
  }

  #finishUndo(kept: Specs): boolean {
    if (this.#besides(kept).length > 0) return this.#deleteAllBut(kept);
    this.#failure.undo = undefined;
    return true;
  }

  #besides(applications: Specs): App[] {
    return [...this.graph.apps.values()].filter(({ name }) => !applications[name]);
  }

  #deleteAllBut(applications: Specs): boolean {
    const leaving = this.#besides(applications).filter(({ deleted }) => !deleted);
    for (const app of leaving) {
      app.deleted = true;
      // The spec's teardown is used if it goes with the provision that the application has.
      const listed = this.applications[app.name];
      if (same(listed?.script, app.spec.script)) app.spec = { ...app.spec, hasTeardown: listed.hasTeardown };
    }
    return leaving.length > 0;
  }

  /** An application is added or changed once its own dependencies are done. Until then a changed one is held. */
  #progressTo(target: Specs): Progress {
    const { apps } = this.graph;
    const isInPlace = (app?: App) => app && !app.deleted && !app.held && same(app.spec, target[app.name]);
    const isItsTurn = (name: string) => target[name].dependencies.every(isDone);
    const isDone = (name: string) =>
      isInPlace(apps.get(name)) && this.graph.verdictOn(apps.get(name)).is === 'ready' && isItsTurn(name);

    const progress: Progress = { done: Object.keys(target).every(isDone), failed: [], busy: [], writes: [] };
    const hold = (app: App) => !app.held && !app.deleted && progress.writes.push(() => (app.held = true));
    for (const [name, spec] of Object.entries(target)) {
      const app = apps.get(name);
      if (app?.deleted) progress.busy.push(app);
      else if (!isItsTurn(name)) {
        if (app && !same(app.spec, spec)) hold(app);
      } else if (!app) progress.writes.push(() => apps.set(name, new App(name, spec)));
      else if (!isInPlace(app)) progress.writes.push(() => Object.assign(app, { spec, held: false }));
      else if (!isDone(name)) progress[this.graph.verdictOn(app).is === 'failed' ? 'failed' : 'busy'].push(app);
    }
    // One that has been dropped does not follow the new outputs of its dependencies.
    for (const app of this.#besides(target)) if (app.spec.dependencies.length > 0) hold(app);
    return progress;
  }
}
