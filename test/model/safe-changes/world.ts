// The namespace of one case of safe changes: the user's manifests, the pods, and the oracle that hears of both.
import { controllerRevisions, jobs, pods, secrets } from '../../../api/objects.js';
import type { Kube } from '../../../platform/kube/client.js';
import { until } from '../../support/until.js';
import type { Dice } from '../cases/dice.js';
import { appDeployments, operations } from '../cluster/manifests.js';
import { ScriptedPod } from '../cluster/node.js';
import { Violation } from '../oracle/log.js';
import { type SafetyEntry, SafetyOracle, type Settings } from '../oracle/safety.js';

const variablesOf = ({ spec }) => Object.fromEntries(spec.containers[0].env.map(({ name, value }) => [name, value]));
const readyOf = ({ status }) => status?.conditions?.find(({ type }) => type === 'Ready');
const AT_REST = /^(Provisioned|WaitingForDepend\w+|Suspended|Protected|ProvisionFailed|PlanFailed)$/;

function drawSettings(earlier: string[], dice: Dice): Settings {
  const hasPlan = dice.chance(60);
  return {
    approval: dice.pick(['Never', 'Updates', 'Updates', 'Always'] as const),
    hasPlan,
    drift: hasPlan && dice.chance(40) ? dice.pick(['Report', 'Repair'] as const) : undefined,
    deletionPolicy: dice.pick(['Teardown', 'Teardown', 'Retain', 'Protect'] as const),
    group: dice.pick(['one', 'one', 'two', 'two', undefined]),
    needs: earlier.filter(() => dice.chance(20)),
  };
}

export class World {
  readonly settings: Record<string, Settings> = {};
  readonly limits = { one: 1, two: 2 };
  readonly oracle: SafetyOracle;
  readonly log: string[] = [];
  /** What the user wants of each application that the manifests list. */
  readonly wanted = new Map<string, { version: number; name: string; previousNames?: string[] }>();
  readonly running = new Map<string, ScriptedPod>();
  readonly #objects = new Map<string, object>();
  readonly #seenPods = new Set<string>();
  #violation?: Error;
  #seenVersion = 0;
  #writtenVersion = 0;

  constructor(
    readonly kube: Kube,
    readonly name: string,
    readonly isOperation: boolean,
    dice: Dice,
  ) {
    for (const app of ['a', 'b', 'c', 'd']) {
      this.settings[app] = drawSettings(Object.keys(this.settings), dice);
      this.wanted.set(app, { version: 1, name: app });
    }
    this.oracle = new SafetyOracle(this.settings, this.limits, isOperation);
  }

  tell(entry: SafetyEntry) {
    this.log.push(JSON.stringify(entry));
    try {
      this.oracle.record(entry);
    } catch (error) {
      this.#violation ??= error;
    }
  }

  notice(kind: string, before, after) {
    const { name, resourceVersion } = (after ?? before).metadata;
    if (kind === 'Pod') return after && this.#noticePod(after);
    this.#seenVersion = Math.max(this.#seenVersion, Number(resourceVersion));
    if (after) this.#objects.set(name, after);
    else this.#objects.delete(name);
  }

  #noticePod(pod) {
    const { uid } = pod.metadata;
    if (this.running.has(uid)) this.running.get(uid).seen = pod;
    if (this.#seenPods.has(uid)) return;
    this.#seenPods.add(uid);
    this.running.set(uid, new ScriptedPod(this.kube, pod));
    const { APP: app, ROLE: role, VERSION: version, WINDLASS_STEP_ID: stepId } = variablesOf(pod);
    this.tell({ is: 'start', app, role, version: Number(version), stepId, pod: uid });
  }

  async endPod(uid: string, succeeded: boolean, changes: boolean) {
    const pod = this.running.get(uid);
    await pod.started;
    this.running.delete(uid);
    this.tell({ is: 'end', pod: uid, succeeded, changes });
    const outputs = variablesOf(pod.seen).ROLE === 'plan' ? { changes } : undefined;
    await pod.exit({ exitCode: succeeded ? 0 : 1, outputs });
  }

  get operation() {
    return this.#objects.get('operation');
  }

  /** Each AppDeployment, with the application and the version that its spec is for. */
  children() {
    return [...this.#objects.values()]
      .filter(({ kind }) => kind === appDeployments.kind)
      .map((object) => {
        const { APP: app, VERSION: version } = variablesOf(object.spec.provision.template);
        const { metadata, status } = object;
        const isAwaiting = isObserved(object) && readyOf(object).reason === 'AwaitingApproval';
        const plan =
          isAwaiting && metadata.annotations?.['windlass.dev/approve'] !== status.plan.id ? status.plan.id : undefined;
        return { app, version: Number(version), object, plan, reason: readyOf(object)?.reason };
      })
      .sort((a, b) => a.app.localeCompare(b.app));
  }

  #spec(app: string) {
    const { approval, hasPlan, drift, deletionPolicy, group, needs } = this.settings[app];
    const job = (role: string, version = this.wanted.get(app).version) => {
      const env = Object.entries({ APP: app, ROLE: role, VERSION: `${version}` }).map(([name, value]) => ({
        name,
        value,
      }));
      return { backoffLimit: 0, template: { spec: { containers: [{ name: 'work', image: 'busybox:1.37', env }] } } };
    };
    return {
      provision: job('provision'),
      teardown: job('teardown', 0),
      plan: hasPlan ? job('plan') : undefined,
      approval,
      drift: drift && { every: '10s', action: drift },
      deletionPolicy: this.oracle.things.get(app).isUnprotected ? 'Teardown' : deletionPolicy,
      concurrency: group && { group, limit: this.limits[group] },
      dependencies: needs.flatMap((needed) => this.wanted.get(needed)?.name ?? []),
      retry: { attempts: 1, initialBackoff: '100ms', maxBackoff: '100ms' },
    };
  }

  /** Writes the manifests. An Operation always gets them all. */
  async apply(apps = [...this.wanted.keys()]) {
    const write = async (resource, name, spec) =>
      this.#wrote(await this.kube.apply(resource, { metadata: { namespace: this.name, name }, spec }, 'user'));
    const applications = [...this.wanted].map(([app, { name, previousNames }]) => ({
      name,
      previousNames,
      ...this.#spec(app),
    }));
    if (this.isOperation) await write(operations, 'operation', { applications });
    else for (const app of apps) await write(appDeployments, app, this.#spec(app));
  }

  async annotate({ kind, metadata }, annotations: object) {
    const resource = kind === operations.kind ? operations : appDeployments;
    await this.kube.merge(resource, metadata, { metadata: { annotations } }).then(
      (written) => this.#wrote(written),
      (error) => error.code === 404 || Promise.reject(error),
    );
  }

  #wrote({ metadata }) {
    this.#writtenVersion = Number(metadata.resourceVersion);
  }

  /** What keeps the namespace from being at rest. A wait for a slot is at rest only while the group is full. */
  unrest(): string[] {
    if (this.#seenVersion < this.#writtenVersion) return ['the watch has not shown the last write'];
    const busy = new Set([...this.running.values()].map(({ seen }) => variablesOf(seen).APP));
    const restless = this.children().filter(({ app, object, plan, reason }) => {
      if (busy.has(app) || plan) return false;
      if (object.status?.slot && !object.status.work?.job) return !this.oracle.isFull(this.settings[app].group);
      return !isObserved(object) || Boolean(object.status.work?.job) || !AT_REST.test(reason);
    });
    const operation = this.operation && !isObserved(this.operation) ? ['the Operation has not been looked at'] : [];
    return [...operation, ...restless.map(({ app, reason }) => `${app} is ${reason}`)];
  }

  get isOperationReady() {
    return this.operation && isObserved(this.operation) && readyOf(this.operation).reason === 'Provisioned';
  }

  async waitUntilNone(rule: 'progress' | 'leftovers', look: () => string[] | Promise<string[]>) {
    let missing: string[];
    await until('', async () => this.#violation || (missing = await look()).length === 0).catch((error) => {
      throw error.message.startsWith('timed out') ? new Violation(rule, missing.join('; ')) : error;
    });
    if (this.#violation) throw this.#violation;
  }

  async leftovers() {
    const kinds = [operations, appDeployments, jobs, pods, controllerRevisions, secrets];
    const lists = await Promise.all(kinds.map((resource) => this.kube.list(resource, { namespace: this.name })));
    return lists.flat().map(({ kind, metadata }) => `${kind} ${metadata.name}`);
  }

  messages() {
    return [...this.#objects.values()].map(
      (object) => `${object.metadata.name}: ${JSON.stringify({ ...object.status, history: undefined })}`,
    );
  }
}

function isObserved({ metadata: { generation, annotations = {} }, status }) {
  const [retry, rerun] = [annotations['windlass.dev/retry'], annotations['windlass.dev/rerun']];
  return status?.observedGeneration === generation && status.handledRetry === retry && status.handledRerun === rerun;
}
