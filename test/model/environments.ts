// One case of self-service: random orders, deletions, revisions and pool sizes, a third of which do not wait for Windlass.
import { pods } from '../../api/objects.js';
import type { Kube } from '../../platform/kube/client.js';
import { until } from '../support/until.js';
import { Dice } from './cases/dice.js';
import { appDeployments, operations } from './cluster/manifests.js';
import { ScriptedPod } from './cluster/node.js';
import { EnvironmentOracle } from './oracle/environments.js';

const requirements = { apiVersion: operations.apiVersion, kind: 'Requirement', plural: 'requirements' };
const caches = { apiVersion: operations.apiVersion, kind: 'Cache', plural: 'caches' };
const blueprints = { apiVersion: 'windlass.dev/v1alpha1', kind: 'Blueprint', plural: 'blueprints' };
const LIMITS = { perNamespace: 4, maxParallel: 2 };
const MOVES_PER_CASE = 20;

function job(variables: Record<string, string>) {
  const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
  return { backoffLimit: 0, template: { spec: { containers: [{ name: 'work', image: 'busybox:1.37', env }] } } };
}

export class Shop {
  readonly log: string[] = [];
  readonly #oracle = new EnvironmentOracle(LIMITS);
  readonly #dice: Dice;
  readonly #pods = new Map<string, ScriptedPod>();
  readonly #orders = new Set<string>();
  #recipe = { revision: 1, isBroken: false, size: 1 };
  #failure?: Error;

  constructor(
    private readonly kube: Kube,
    readonly name: string,
    seed: string,
  ) {
    this.#dice = new Dice(seed);
  }

  /** Each pod ends at once. Only the web pods of a broken revision fail. */
  notice(kind: string, _before, pod) {
    if (kind !== 'Pod' || !pod) return;
    const known = this.#pods.get(pod.metadata.uid);
    if (known) return void (known.seen = pod);
    const scripted = new ScriptedPod(this.kube, pod);
    this.#pods.set(pod.metadata.uid, scripted);
    const { APP, ROLE, REVISION, BROKEN, PARAM_ORDER, OPERATION_ID } = Object.fromEntries(
      pod.spec.containers[0].env.map(({ name, value }) => [name, value]),
    );
    const entry = {
      environment: OPERATION_ID,
      application: APP,
      role: ROLE,
      order: PARAM_ORDER,
      revision: Number(REVISION),
      succeeded: BROKEN !== 'true',
    };
    this.log.push(JSON.stringify(entry));
    const run = async () => {
      this.#oracle.record(entry);
      await scripted.started;
      await scripted.exit({ exitCode: entry.succeeded ? 0 : 1 });
    };
    run().catch((error) => (this.#failure ??= error));
  }

  #offer(change = {}) {
    const { revision, isBroken, size } = (this.#recipe = { ...this.#recipe, ...change });
    const application = (APP: string, variables = {}) => ({
      name: APP,
      retry: { attempts: 1 },
      provision: job({ APP, ROLE: 'provision', ...variables }),
      teardown: job({ APP, ROLE: 'teardown' }),
    });
    const web = {
      ...application('web', { REVISION: `${revision}`, BROKEN: `${isBroken}` }),
      dependencies: ['db'],
      parameters: ['order'],
    };
    const spec = {
      parameters: { properties: { order: { type: 'string' } } },
      template: { applications: [application('db'), web] },
      limits: { perNamespace: LIMITS.perNamespace },
      rollout: { strategy: 'Progressive', maxParallel: LIMITS.maxParallel },
      pool: { size },
    };
    return this.kube.apply(blueprints, { metadata: this.#at('shop'), spec }, 'user');
  }

  #at(name: string) {
    return { namespace: this.name, name };
  }

  #list(...resources) {
    return Promise.all(resources.map((resource) => this.kube.list(resource, { namespace: this.name }))).then((lists) =>
      lists.flat(),
    );
  }

  async #until(what: string, isDone: (objects) => boolean, ...resources) {
    let objects;
    const describe = () =>
      `${what}: ${JSON.stringify(objects.map(({ kind, metadata, status }) => [kind, metadata.name, status?.conditions?.[0], status?.rollout]))}`;
    await until(describe, async () => this.#failure ?? isDone((objects = await this.#list(...resources))));
    if (this.#failure) throw this.#failure;
  }

  #rest() {
    const isAtRest = ({ metadata, status }) =>
      status.observedGeneration === metadata.generation &&
      !status.conditions.some(({ type }) => type === 'Reconciling');
    return this.#until('rest', (objects) => objects.every(isAtRest), blueprints, requirements, caches);
  }

  async play() {
    const dice = this.#dice;
    const moves = {
      order: {
        weight: 6,
        make: (order: string) =>
          this.#orders.add(order) &&
          this.kube.create(requirements, {
            metadata: this.#at(order),
            spec: { blueprint: { name: 'shop' }, parameters: { order } },
          }),
      },
      delete: {
        weight: 3,
        make: (_, order = dice.pick([...this.#orders])) =>
          this.#orders.delete(order) && this.kube.delete(requirements, this.#at(order)),
      },
      revise: {
        weight: 3,
        make: () => this.#offer({ revision: this.#recipe.revision + 1, isBroken: dice.chance(50) }),
      },
      resize: { weight: 2, make: () => this.#offer({ size: dice.below(3) }) },
    };
    await this.#offer();
    for (let made = 0; made < MOVES_PER_CASE; made++) {
      if (dice.chance(67)) await this.#rest();
      const move = dice.weighted(moves);
      this.log.push(move);
      await moves[move].make(`order-${made}`);
    }
    await this.#rest();
    await this.kube.delete(blueprints, this.#at('shop'));
    for (const order of this.#orders) await this.kube.delete(requirements, this.#at(order));
    await this.#until(
      'all to go',
      (objects) => objects.length === 0,
      blueprints,
      requirements,
      caches,
      operations,
      appDeployments,
      pods,
    );
    return [...this.#oracle.owed];
  }
}
