// What the steps of one look share: the account's view of the cluster, and the owner's record of what is made.
import PQueue from 'p-queue';
import { ANNOTATION } from '../../api/labels.js';
import { crds } from '../../api/manifests/crds.js';
import type { KubeObject, Resource } from '../../api/objects.js';
import type { ChainStep } from '../../api/stamping.js';
import type { StampedRef, Stray } from '../../api/stamping-status.js';
import { excerpt } from '../../api/text.js';
import { ownershipOf } from '../../plan/blockers.js';
import { Problem } from '../../plan/problem.js';
import type { StampingInput, StampOwner } from '../../plan/stamping/input.js';
import { watchedLabel } from '../../plan/stamping/labels.js';
import type { Outcome } from '../../plan/stamping/outcome.js';
import { retryFor } from '../../plan/stamping/own-kinds.js';
import type { Reading } from '../../plan/stamping/reading.js';
import { objectKey, type Rendered, type RenderedStep } from '../../plan/stamping/stamp.js';
import { isReferredTo, withoutRepeats } from '../../plan/stamping/strays.js';
import { messageOf } from '../../platform/errors.js';
import type { Discovered, Kube } from '../../platform/kube/client.js';
import { discover } from '../../platform/kube/discovery.js';
import { hasCode } from '../../platform/kube/errors.js';
import { Recent } from '../../platform/recent.js';
import type { Owner } from '../owner.js';
import { StepFault } from './fault.js';

export interface StampRequest extends RenderedStep {
  resource: Resource<KubeObject>;
}

/** A step's object as it was left, or for an immutable step, its present run. */
export interface Stamped extends Reading {
  record: Outcome['record'] & { stampedRef: StampedRef };
  /** Something that is wrong, and holds nothing up. */
  note?: string;
}

const watchable = new Recent<true>(5000);

export class StampClient {
  /** Acts as the owner's service account. */
  readonly kube: Kube;
  readonly namespace: string | undefined;
  /** Finished Jobs that are to get their TTL once their results are in the saved status. */
  readonly finishedJobs: { step: string; job: KubeObject }[] = [];
  readonly #claims = new Map<string, string>();
  /** Steps run side by side, and the draft status must not change while it is being saved. */
  readonly #edits = new PQueue({ concurrency: 1 });

  constructor(
    readonly owner: Owner<StampOwner>,
    readonly stamping: StampingInput,
  ) {
    this.kube = owner.kube.as(stamping.user);
    this.namespace = owner.ref.namespace;
  }

  discover({ apiVersion, kind }: Pick<StampedRef, 'apiVersion' | 'kind'>): Promise<Discovered | undefined> {
    return discover(this.owner.kube, apiVersion, kind);
  }

  /** Throws a StepFault that waits for the kind, if it is not served. */
  async requireKind({ apiVersion, kind }: Pick<StampedRef, 'apiVersion' | 'kind'>): Promise<Discovered> {
    const found = await this.discover({ apiVersion, kind });
    if (found) return found;
    const name = excerpt(`${kind} in ${apiVersion}`);
    const { waits } = this.owner;
    waits.watch('Served', crds, { name: apiVersion.split('/')[0] });
    // Discovery lags behind a new CRD, and an aggregated API has none.
    waits.probe([name], false, async () => (await this.discover({ apiVersion, kind })) !== undefined);
    const message = `the cluster has no kind ${name}. The step goes on once its CRD is installed`;
    throw new StepFault('TemplateRejectedByAPIServer', message, true);
  }

  async resourceFor(rendered: Rendered): Promise<Resource<KubeObject>> {
    const found = await this.requireKind(rendered);
    if (found.namespaced) return found;
    const kind = excerpt(`${rendered.kind} in ${rendered.apiVersion}`);
    throw new Problem(`${kind} is cluster-scoped, and objects are stamped only in ${this.namespace}`);
  }

  /** Why the watcher, which acts as the same account, cannot watch these objects. */
  async watchRefusal(resource: Resource<KubeObject>): Promise<string | undefined> {
    const namespace = resource.scope === 'Cluster' ? undefined : this.namespace;
    const key = JSON.stringify([this.stamping.user, namespace, resource.apiVersion, resource.plural]);
    const labelSelector = watchedLabel(this.stamping);
    try {
      await watchable.get(key, () => this.kube.checkWatch(resource, { namespace, labelSelector }).then(() => true));
      return undefined;
    } catch (error) {
      if (hasCode(error, 403, 405)) return messageOf(error);
      throw error;
    }
  }

  /** Hands the owner's retry on to an object of Windlass's own kinds that is not Ready. Resolves to the object. */
  async passOnRetry(resource: Resource<KubeObject>, live: KubeObject): Promise<KubeObject> {
    const retry = retryFor(this.stamping.owner, live);
    if (retry === undefined) return live;
    const metadata = { uid: live.metadata.uid, annotations: { [ANNOTATION.retry]: retry } };
    return this.kube.merge(resource, live.metadata, { metadata });
  }

  /** Two steps that stamped one object would undo each other's work for ever. */
  claim({ name }: ChainStep, ref: StampedRef): void {
    const holder = this.#claims.get(objectKey(ref));
    if (holder) throw new Problem(`the step ${holder} stamps ${ref.kind} ${ref.name} too`);
    this.#claims.set(objectKey(ref), name);
  }

  /** For a name that another object has. It is read as the account, which need not have the right to watch it. */
  conflict(resource: Resource<KubeObject>, live: KubeObject, why: string): StepFault {
    const read = (): Promise<string> => this.kube.get(resource, live.metadata).then(ownershipOf);
    this.owner.waits.probe([live.metadata.uid], ownershipOf(live), read);
    return new StepFault('TemplateRejectedByAPIServer', `${resource.kind} ${live.metadata.name} ${why}`, true);
  }

  /** Records an object before it is created, so that no crash can hide it from the clean-up. */
  async create<R>(stray: Stray, write: () => Promise<R>): Promise<R> {
    const { status } = this.owner;
    if (isReferredTo(stray, status.resources ?? [])) return write();
    await this.#edits.add(() => {
      status.strays = withoutRepeats([stray, ...(status.strays ?? [])]);
      return this.owner.save();
    });
    try {
      return await write();
    } catch (error) {
      const isRefused = hasCode(error, 400, 403, 404, 422);
      // An entry that an earlier look made is another object, and stays.
      if (isRefused) await this.#edits.add(() => void (status.strays = status.strays?.filter((one) => one !== stray)));
      throw error;
    }
  }
}
