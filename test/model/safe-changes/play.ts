// Draws and makes the moves of one case. A third of them follow at once, and so race with what Windlass is deciding.
import { Dice } from '../cases/dice.js';
import { appDeployments, operations } from '../cluster/manifests.js';
import type { World } from './world.js';

const MOVES_PER_CASE = 40;

export class Player {
  readonly #dice: Dice;
  readonly #usedPlans: string[] = [];
  #count = 0;
  #isAtRest = false;

  constructor(
    private readonly world: World,
    private readonly user: string,
    seed: string,
  ) {
    this.#dice = new Dice(`${seed}/moves`);
  }

  readonly #moves = {
    finish: { weight: 12, make: () => this.#endPod(true) },
    fail: { weight: 1, make: () => this.#endPod(false) },
    approve: {
      weight: 8,
      make: () => this.#approve(this.#dice.pick(this.world.children().filter(({ plan }) => plan))),
    },
    approveStale: { weight: 2, make: () => this.#approveStale() },
    edit: { weight: 5, make: () => this.#edit((wish) => (wish.version += 1)) },
    revert: { weight: 2, make: () => this.#edit((wish) => (wish.version = Math.max(1, wish.version - 1))) },
    rerun: { weight: 2, make: () => this.#rerun() },
    retry: { weight: 1, make: () => this.#retry() },
    rename: { weight: 3, make: () => this.#rename() },
    remove: { weight: 2, make: () => this.#tryToRemove() },
  };

  async play() {
    const { world } = this;
    await world.apply();
    for (let made = 0; made < MOVES_PER_CASE; made++) {
      this.#isAtRest = this.#dice.chance(67);
      if (this.#isAtRest) await world.waitUntilNone('progress', () => world.unrest());
      if (this.#isAtRest && world.isOperationReady) world.tell({ is: 'settled' });
      const move = this.#dice.weighted(this.#moves);
      world.log.push(`${move}${this.#isAtRest ? '' : ', at once'}`);
      await this.#moves[move].make();
    }
    await this.#close();
  }

  async #endPod(succeeded: boolean) {
    const pod = this.#dice.pick([...this.world.running.keys()]);
    if (pod) await this.world.endPod(pod, succeeded, this.#dice.chance(70));
  }

  async #approve(child, plan = child?.plan) {
    if (!child) return;
    if (plan === child.plan) {
      this.world.tell({ is: 'approve', app: child.app, version: child.version });
      this.#usedPlans.push(plan);
    }
    await this.world.annotate(child.object, { 'windlass.dev/approve': plan, 'windlass.dev/approved-by': this.user });
  }

  /** With an ID that has been used, on this object or on another. It must not withdraw an approval that is under way. */
  async #approveStale() {
    const [child, plan] = [
      this.#dice.pick(this.world.children().filter((one) => one.plan)),
      this.#dice.pick(this.#usedPlans),
    ];
    if (plan && this.#isAtRest) await this.#approve(child, plan);
  }

  async #edit(change) {
    const { world } = this;
    const app = this.#dice.pick([...world.wanted.keys()]);
    const wish = world.wanted.get(app);
    const before = wish.version;
    change(wish);
    // A pod that runs may be a plan for the version before, and a slot may be on its way.
    const isIdle =
      this.#isAtRest && world.children().some((child) => child.app === app && child.reason === 'WaitingForSlot');
    if (!world.isOperation && isIdle && before !== wish.version) world.tell({ is: 'supersede', app });
    await world.apply([app]);
  }

  async #rerun() {
    const child = this.#dice.pick(this.world.children());
    if (!child) return;
    this.world.tell({ is: 'rerun', app: child.app });
    await this.world.annotate(child.object, { 'windlass.dev/rerun': `${++this.#count}` });
  }

  /** Only what has failed, since a retry replaces a pod that is running. */
  async #retry() {
    const { world } = this;
    const failed = world.isOperation ? [world.operation] : world.children().map(({ object }) => object);
    if (!this.#isAtRest || (world.isOperation && world.running.size > 0)) return;
    for (const object of failed.filter((one) => one?.status?.phase === 'Failed' && !one.status.work))
      await world.annotate(object, { 'windlass.dev/retry': `${++this.#count}` });
  }

  async #rename() {
    const { world } = this;
    if (!world.isOperation) return;
    const [app, wish] = this.#dice.pick([...world.wanted]);
    if (wish.previousNames?.length === 8) return;
    Object.assign(wish, { previousNames: [...(wish.previousNames ?? []), wish.name], name: `${app}${++this.#count}` });
    await world.apply();
  }

  /** A protected one that has been Ready: a deletion is refused, and an edit that drops it is taken back. */
  async #tryToRemove() {
    const { world } = this;
    const isProtected = ({ app, object }) =>
      world.settings[app].deletionPolicy === 'Protect' && object.status?.lastGoodRevision;
    const child = this.#dice.pick(world.children().filter(isProtected));
    if (!child) return;
    await world.kube
      .delete(appDeployments, child.object.metadata)
      .catch((error) => error.code === 403 || Promise.reject(error));
    if (!world.isOperation) return;
    const wish = world.wanted.get(child.app);
    world.wanted.delete(child.app);
    await world.apply();
    await world.waitUntilNone('progress', () => world.unrest());
    world.wanted.set(child.app, wish);
    await world.apply();
  }

  /** With everything approved and every pod a success, each must reach its version. Then all is deleted. */
  async #close() {
    const { world } = this;
    const help = async () => {
      for (const pod of [...world.running.keys()]) await world.endPod(pod, true, false);
      if (world.unrest().length > 0) return;
      for (const child of world.children().filter(({ plan }) => plan)) await this.#approve(child);
      this.#isAtRest = world.unrest().length === 0;
      await this.#retry();
    };
    world.log.push('closing');
    await world.waitUntilNone('progress', async () => {
      await help();
      const behind = [...world.wanted].filter(([app, { version }]) => world.oracle.things.get(app).version !== version);
      const unready = world.children().filter(({ reason }) => reason !== 'Provisioned');
      const operation = world.isOperation && !world.isOperationReady ? ['the Operation is not Ready'] : [];
      return [
        ...world.unrest(),
        ...operation,
        ...behind.map(([app]) => `${app} is behind`),
        ...unready.map(({ app }) => `${app} is not Ready`),
      ];
    });

    for (const [app, { deletionPolicy }] of Object.entries(world.settings))
      if (deletionPolicy === 'Protect') world.tell({ is: 'unprotect', app });
    await world.apply();
    await world.waitUntilNone('progress', async () => {
      await help();
      return [
        ...world.unrest(),
        ...(world.operation?.status.applications.some((one) => one.protected) ? ['it is still protected'] : []),
      ];
    });
    if (world.isOperation) await world.kube.delete(operations, world.operation.metadata);
    else for (const { object } of world.children()) await world.kube.delete(appDeployments, object.metadata);
    await world.waitUntilNone('leftovers', () => help().then(() => world.leftovers()));
  }
}
