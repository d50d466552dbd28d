// The namespace of one case: makes the user's requests, runs its pods, and keeps a copy of its objects.
import { controllerRevisions, jobs, pods, secrets } from '../../../api/objects.js';
import type { Kube } from '../../../platform/kube/client.js';
import { OPERATION, type PodStart, type PodStop, type Request, type View } from '../oracle/log.js';
import {
  appDeployments,
  appDeploymentSpec,
  operations,
  operationSpec,
  RETRY,
  startOf,
  SUSPEND,
  viewOf,
} from './manifests.js';
import { ScriptedPod } from './node.js';

export class Namespace {
  /** What Windlass has done to pods, and the oracle has yet to hear of. */
  readonly news: (PodStart | PodStop)[] = [];
  /** The latest pod of each application. */
  readonly pods = new Map<string, ScriptedPod>();
  readonly #apps = new Map<string, object>();
  #operation;
  #retries = 0;
  /** The last write of the test, which the watch may not have shown yet. */
  #written?: { kind: string; name: string; resourceVersion: number };
  readonly #versions = new Map<string, number>();

  constructor(
    private readonly kube: Kube,
    readonly name: string,
  ) {}

  /** Undefined while the copy is older than the test's last write. */
  view(): View | undefined {
    const { kind, name, resourceVersion = 0 } = this.#written ?? {};
    if ((this.#versions.get(`${kind}/${name}`) ?? 0) < resourceVersion) return undefined;
    return viewOf([...this.#apps.values()], this.#operation);
  }

  notice(kind: string, before, after) {
    if (kind === 'Pod') return after && this.#noticePod(before, after);
    const { name, resourceVersion } = (after ?? before).metadata;
    this.#versions.set(`${kind}/${name}`, Number(resourceVersion));
    if (kind === operations.kind) this.#operation = after;
    else if (after) this.#apps.set(name, after);
    else this.#apps.delete(name);
  }

  async request(request: Request) {
    if (request.is === 'apply') return this.#apply(request.app, { spec: appDeploymentSpec(request.app, request.spec) });
    if (request.is === 'applyOperation') return this.#apply(OPERATION, { spec: operationSpec(request.applications) });
    const { is, target } = request;
    if (is === 'delete') return this.kube.delete(resourceOf(target), { namespace: this.name, name: target });
    const annotations =
      is === 'retry' ? { [RETRY]: `${++this.#retries}` } : { [SUSPEND]: is === 'suspend' ? 'true' : null };
    const address = { namespace: this.name, name: target };
    this.#remember(await this.kube.merge(resourceOf(target), address, { metadata: { annotations } }));
  }

  async leftovers(): Promise<string[]> {
    const kinds = [operations, appDeployments, jobs, pods, controllerRevisions, secrets];
    const lists = await Promise.all(kinds.map((resource) => this.kube.list(resource, { namespace: this.name })));
    return lists.flat().map(({ kind, metadata }) => `${kind} ${metadata.name}`);
  }

  /** What the objects say of themselves, for the report of a failure. */
  messages(): string[] {
    return [this.#operation ?? [], ...this.#apps.values()].flat().map(({ kind, metadata, status }) => {
      const ready = status?.conditions?.find(({ type }) => type === 'Ready');
      return `${kind} ${metadata.name}: ${status?.phase}, ${ready?.reason}: ${ready?.message}`;
    });
  }

  async #apply(name: string, body: object) {
    const manifest = { metadata: { namespace: this.name, name }, ...body };
    this.#remember(await this.kube.apply(resourceOf(name), manifest, 'user'));
  }

  #remember({ kind, metadata }) {
    this.#written = { kind, name: metadata.name, resourceVersion: Number(metadata.resourceVersion) };
  }

  #noticePod(before, pod) {
    const start = startOf(pod);
    if (!before) {
      const scripted = new ScriptedPod(this.kube, pod);
      // Whoever needs the pod awaits this. A case that has ended needs none.
      scripted.started.catch(() => {});
      this.pods.set(start.app, scripted);
      this.news.push(start);
    }
    const scripted = this.pods.get(start.app);
    if (scripted.seen.metadata.uid !== pod.metadata.uid) return;
    scripted.seen = pod;
    if (!pod.metadata.deletionTimestamp || scripted.ending) return;
    scripted.ending = true;
    this.news.push({ is: 'stop', app: start.app });
  }
}

const resourceOf = (target: string) => (target === OPERATION ? operations : appDeployments);
