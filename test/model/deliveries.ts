// One case of a delivery: random commits, results, retries and deleted runs, a third of which do not wait for Windlass.
import { deliverables, deliveries } from '../../api/delivery.js';
import { runnables } from '../../api/runnable.js';
import { TEMPLATE_KINDS } from '../../api/stamping.js';
import type { Kube } from '../../platform/kube/client.js';
import { configMap, widgets } from '../supply-chain/chain-box.js';
import { grantAll } from '../support/rights.js';
import { until } from '../support/until.js';
import { Dice } from './cases/dice.js';
import { RETRY } from './cluster/manifests.js';
import { DeliveryOracle, type Gate } from './oracle/deliveries.js';

const MOVES_PER_CASE = 40;
const REVISION = '$(deployment.revision)$';
const RESULT = 'status.conditions[?(@.type=="Succeeded")].status';
const observedCompletion = { succeeded: { key: RESULT, value: 'True' }, failed: { key: RESULT, value: 'False' } };

function widget(stage: string, revision: string, spec: object = { revision }) {
  const metadata = { generateName: `${stage}-`, annotations: { stage, revision } };
  return { apiVersion: widgets.apiVersion, kind: widgets.kind, metadata, spec };
}

const GATE_TEMPLATES: Record<Gate, object> = {
  immutable: { observedCompletion, lifecycle: 'immutable' },
  generation: { observedCompletion },
  revision: { observedMatches: [{ input: 'spec.revision', output: 'status.passedRevision' }] },
  blind: { observedCompletion, template: widget('gate', REVISION, {}) },
  undated: { observedMatches: [{ input: 'kind', output: 'status.passedKind' }] },
};

/** By the name of the step, with its kind. All are named after the case and the step. */
function templatesOf(name: string, gate: Gate) {
  const source = (template: object, revisionPath: string) => ({ template, revisionPath, urlPath: 'kind' });
  const runnable = {
    apiVersion: runnables.apiVersion,
    kind: runnables.kind,
    metadata: { name: 'test' },
    spec: { runTemplateRef: { name: `${name}-run` }, inputs: { revision: '$(source.revision)$' } },
  };
  const healthRule = { singleConditionType: 'Ready' };
  const run = widget('test', '$(runnable.spec.inputs.revision)$');
  return {
    run: ['ClusterRunTemplate', { template: run, outputs: { revision: 'spec.revision' } }],
    source: ['ClusterSourceTemplate', source(configMap('source', { at: '$(params.revision)$' }), 'data.at')],
    test: ['ClusterSourceTemplate', { ...source(runnable, 'status.outputs.revision'), healthRule }],
    gate: ['ClusterDeploymentTemplate', { template: widget('gate', REVISION), ...GATE_TEMPLATES[gate] }],
    live: ['ClusterTemplate', { template: widget('live', REVISION) }],
  };
}

const INPUTS = {
  source: {},
  test: { sources: [{ name: 'code', resource: 'source' }] },
  gate: { deployment: { resource: 'test' } },
  live: { deployment: { resource: 'gate' } },
};

export class Pipeline {
  readonly log: string[] = [];
  readonly #oracle: DeliveryOracle;
  readonly #dice: Dice;
  /** By UID, each with the revision that it had when its spec last changed. */
  readonly #widgets = new Map();
  /** Those that may be committed again. What becomes of one whose run was deleted depends on a race. */
  #revisions: string[] = [];
  #count = 0;
  #isAtRest = false;
  #failure?: Error;

  constructor(
    private readonly kube: Kube,
    readonly name: string,
    private readonly gate: Gate,
    seed: string,
  ) {
    this.#dice = new Dice(seed);
    this.#oracle = new DeliveryOracle(gate);
  }

  /** Results are taken from the watch too, so the oracle hears of everything in the order in which it was stored. */
  notice(kind: string, before, after) {
    if (kind !== widgets.kind) return;
    if (!after) return void this.#widgets.delete(before.metadata.uid);
    const { uid, generation, annotations } = after.metadata;
    const isNew = generation !== before?.metadata.generation;
    const { stage, revision } = isNew ? annotations : this.#widgets.get(uid);
    this.#widgets.set(uid, { ...after, stage, revision });
    const hasEnded = after.status?.finished !== before?.status?.finished;
    if (isNew || hasEnded)
      this.log.push(`  ${stage} ${revision} ${isNew ? 'begins' : `passed: ${after.status.passed}`}`);
    try {
      if (stage === 'live') this.#oracle.wentLive(revision);
      else if (isNew) this.#oracle.began(stage, revision);
      else if (hasEnded) this.#oracle.ended(stage, revision, after.status.passed);
      else if (annotations.revision !== revision) this.#oracle.passedOver();
    } catch (error) {
      this.#failure ??= error;
    }
  }

  async play() {
    const dice = this.#dice;
    const moves = {
      commit: { weight: 3, make: () => this.#commit() },
      revert: { weight: 2, make: () => this.#commit(dice.pick(this.#revisions)) },
      pass: { weight: 8, make: () => this.#finish(dice.pick(this.#unfinished()), true) },
      fail: { weight: 2, make: () => this.#finish(dice.pick(this.#unfinished()), false) },
      retry: { weight: 2, make: () => this.#retry() },
      deleteRun: { weight: 2, make: () => this.#deleteRun() },
    };
    await this.#offer();
    await this.#commit();
    for (let made = 0; made < MOVES_PER_CASE; made++) {
      this.#isAtRest = dice.chance(67);
      if (this.#isAtRest) await this.#rest();
      const move = dice.weighted(moves);
      this.log.push(`${move}${this.#isAtRest ? '' : ', at once'}`);
      await moves[move].make();
    }
    this.log.push('closing');
    await this.#commit();
    while (await this.#rest().then(() => this.#unfinished().length > 0))
      await this.#finish(this.#unfinished()[0], true);
    await this.kube.delete(deliverables, this.#at);
    await this.#until('all to go', async () => {
      return this.#widgets.size + (await this.kube.list(runnables, { namespace: this.name })).length === 0;
    });
  }

  get #at() {
    return { namespace: this.name, name: 'app' };
  }

  async #offer() {
    const { kube, name } = this;
    const templates = templatesOf(name, this.gate);
    await grantAll(kube, name);
    for (const [step, [kind, spec]] of Object.entries(templates))
      await kube.create(TEMPLATE_KINDS[kind], { metadata: { name: `${name}-${step}` }, spec });
    const resources = Object.entries(INPUTS).map(([step, inputs]) => ({
      name: step,
      templateRef: { kind: templates[step][0], name: `${name}-${step}` },
      ...inputs,
    }));
    await kube.create(deliveries, { metadata: { name }, spec: { selector: { case: name }, resources } });
  }

  async #commit(revision = `r${++this.#count}`) {
    this.#revisions = [...new Set([...this.#revisions, revision])];
    this.#oracle.committed(revision);
    this.log.push(`  wants ${revision}`);
    const spec = { params: [{ name: 'revision', value: revision }] };
    await this.kube.apply(deliverables, { metadata: { ...this.#at, labels: { case: this.name } }, spec }, 'user');
  }

  #unfinished() {
    return [...this.#widgets.values()].filter(
      ({ stage, metadata, status }) => stage !== 'live' && status?.finished !== metadata.generation,
    );
  }

  /** As a controller would, which loses to an edit of the object. */
  async #finish(object, passed: boolean) {
    if (!object) return;
    const { uid, generation, resourceVersion } = object.metadata;
    const isDated = object.stage === 'test' || !['revision', 'undated'].includes(this.gate);
    const status = {
      finished: generation,
      passed,
      observedGeneration: isDated ? generation : undefined,
      conditions: [{ type: 'Succeeded', status: passed ? 'True' : 'False' }],
      passedRevision: passed && object.revision,
      passedKind: passed && object.kind,
    };
    await this.kube
      .merge(widgets, object.metadata, { metadata: { resourceVersion }, status }, 'status')
      .catch((error) => error.code === 409 || Promise.reject(error));
    await this.#until('the watch', () => this.#widgets.get(uid)?.metadata.resourceVersion !== resourceVersion);
  }

  async #retry() {
    this.#oracle.retried(this.#isAtRest);
    await this.kube.merge(deliverables, this.#at, { metadata: { annotations: { [RETRY]: `${++this.#count}` } } });
  }

  /** A run of the revision that is live, which must neither run again nor stop being Ready. */
  async #deleteRun() {
    const { wanted } = this.#oracle;
    if (!this.#isAtRest || (await this.#phase()) !== 'Ready') return;
    const isRun = ({ stage }) => stage === 'test' || (stage === 'gate' && this.gate === 'immutable');
    const run = this.#dice.pick([...this.#widgets.values()].filter((one) => isRun(one) && one.revision === wanted));
    if (!run) return;
    this.#revisions = this.#revisions.filter((revision) => revision !== wanted);
    await this.kube.delete(widgets, run.metadata);
    await this.#until('the watch', () => !this.#widgets.has(run.metadata.uid));
  }

  async #phase() {
    const { metadata, status } = await this.kube.get(deliverables, this.#at);
    return status?.observedGeneration === metadata.generation ? status.phase : undefined;
  }

  #rest() {
    let owed: string | undefined;
    return this.#until(
      () => `${owed} of ${this.#oracle.wanted}`,
      async () => !(owed = this.#oracle.owed(await this.#phase())),
    );
  }

  async #until(what, isDone) {
    await until(what, () => this.#failure ?? isDone());
    if (this.#failure) throw this.#failure;
  }
}
