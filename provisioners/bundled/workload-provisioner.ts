import { Fields, suggestion } from '../../sdk/flow/fields.js';
import { setAt, typedValue } from '../../sdk/flow/settings.js';
import { findMonitor } from '../../sdk/monitoring.js';
import { digest, objectName } from '../../sdk/names.js';
import { type Manifest, ProvisionerBase, Refusal } from '../../sdk/provisioner/index.js';
import { readSite, routeObjects, type Site, SITE_KEYS } from './routes.js';
import {
  type Claim,
  claimsOf,
  deploymentOf,
  type Existing,
  type Service,
  serviceOf,
  type Workload,
} from './workload.js';

/** The format's own keys, which Windlass or the web pages read. */
const RESERVED_KEYS = ['package', 'name', 'namespace', 'tag-prefix', 'ui', 'deprovision', 'services'];
const COMMON_KEYS = ['image', 'tag', 'imagePullPolicy', 'resources', 'storageClass', 'wait', ...SITE_KEYS];

export interface WorkloadSpec extends Omit<Workload, 'name' | 'storageClass' | 'revision'> {
  /** The ConfigMaps and Secrets that the pods read. A change to any restarts them. */
  files: Manifest[];
}

interface Deployment {
  spec: {
    selector: { matchLabels?: Record<string, string> };
    template?: { spec: { volumes?: { persistentVolumeClaim?: { claimName: string } }[] } };
  };
}

/** A package that runs one Deployment. It has no removeApply, since all that it makes is recorded and removed for it. */
export abstract class WorkloadProvisioner extends ProvisionerBase {
  /** The keys of the spec that this package reads, beyond the common ones. */
  protected abstract readonly keys: string[];
  readonly #warned = new Set<string>();

  /** `generate` gives a placeholder during validate, which may not write. */
  protected abstract design(generate: ProvisionerBase['generatedSecret']): WorkloadSpec | Promise<WorkloadSpec>;

  /** Of the Deployment and its Service. */
  protected get name(): string {
    return objectName(this.serviceName);
  }

  protected get fields(): Fields {
    return new Fields(this.spec, '', (message) => this.warn(message));
  }

  protected get site(): Site {
    return readSite(this.fields, this.name, this.serviceNamespace);
  }

  /** The spec is read by validate and again by apply. */
  override warn(message: string): void {
    if (!this.#warned.has(message)) super.warn(message);
    this.#warned.add(message);
  }

  /** `--set` reaches any key that the package reads. */
  override async createInquire(): Promise<void> {
    for (const key of Object.keys(this.answers)) {
      const path = key.split('.');
      if (![...COMMON_KEYS, ...this.keys].includes(path[0] ?? '') || this.asks?.(key)) continue;
      setAt(this.spec, path, typedValue(String(await this.ask({ name: key }))));
    }
    // A tag that was just typed must not lose to the manifest's.
    if (/[:@][^/]*$/.test(this.answers.image ?? '') && !('tag' in this.answers)) delete this.spec.tag;
    // Apply waits for a target that is missing. A person who has just named it is told at once.
    for (const monitor of ['prometheus', 'grafana'] as const) {
      const named = `${monitor}-link` in this.answers ? await findMonitor(this, monitor) : undefined;
      if (named?.absence) throw new Refusal(named.absence);
    }
  }

  /** Whether a subclass's own inquire takes this key of `--set`. */
  protected asks?(key: string): boolean;

  override async createValidate(): Promise<void> {
    this.fields.knows([...RESERVED_KEYS, ...COMMON_KEYS, ...this.keys]);
    this.fields.flag('wait');
    const design = await this.design(() => Promise.resolve('not generated yet'));
    const objects = await this.#objects(design, '');
    await Promise.all([...design.files, ...objects].map((object) => this.dryRun(object)));
  }

  override async createApply(): Promise<void> {
    const design = await this.design((key, options) => this.generatedSecret(key, options));
    const versions: unknown[] = [];
    for (const file of design.files) {
      const stored = await this.apply<{ metadata: { resourceVersion?: string } }>(file);
      // The digest of a Secret would be a way to guess its values.
      versions.push(file.kind === 'Secret' ? stored.metadata.resourceVersion : file);
    }
    const objects = await this.#objects(design, digest(versions));
    for (const object of objects) await this.apply(object);
    if (this.fields.flag('wait') === false) return;
    await this.waitUntilReady({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: this.name } });
  }

  /** What a manifest has is only warned of. A key of `--set` can be mended at once. Read the spec first. */
  protected refuseMistypedSettings(): void {
    for (const warning of this.#warned) {
      const path = /^(\S+) is not understood/.exec(warning)?.[1]?.replace(/\[(\d+)\]/g, '.$1');
      const isSet = Object.keys(this.answers).some((key) => `${key}.`.startsWith(`${path}.`));
      if (path && isSet) throw new Refusal(warning.replace(', and is ignored', ''));
    }
  }

  async #objects(design: WorkloadSpec, revision: string): Promise<Manifest[]> {
    const { name, fields } = this;
    const container = {
      ...design.container,
      imagePullPolicy: readPullPolicy(fields),
      resources: fields.has('resources') ? fields.mapping('resources').values : undefined,
    };
    const workload = { ...design, name, container, revision, storageClass: fields.text('storageClass') };
    const existing = await this.#existing();
    const own = serviceOf(workload, existing);
    // Routes are the App's own provisioner's to serve.
    const routes = this.spec === this.app.spec.provisioner ? this.app.spec.routes : [];
    return [
      ...claimsOf(workload, existing, fields.warn),
      ...(own ? [own] : []),
      deploymentOf(workload, existing),
      ...routeObjects(routes, { name, site: this.site, own, others: existing.services }, fields.warn),
    ];
  }

  async #existing(): Promise<Existing> {
    const [claims, services, deployment] = await Promise.all([
      this.list<Claim>('v1', 'PersistentVolumeClaim'),
      this.list<Service>('v1', 'Service'),
      this.get<Deployment>('apps/v1', 'Deployment', this.name),
    ]);
    return {
      claims: claims.filter((claim) => !this.#isAnothers(claim)),
      services,
      selector: deployment?.spec.selector.matchLabels,
      mounted: deployment?.spec.template?.spec.volumes?.flatMap(
        (volume) => volume.persistentVolumeClaim?.claimName ?? [],
      ),
    };
  }

  #isAnothers({ metadata }: Claim): boolean {
    const isNamedForThis = metadata.name.startsWith(this.name.slice(0, 50));
    return !isNamedForThis && metadata.labels?.['system.codezero.io/app'] !== this.app.metadata.name;
  }
}

function readPullPolicy(spec: Fields): string | undefined {
  const written = spec.text('imagePullPolicy');
  const policy = ['Always', 'IfNotPresent', 'Never'].find((known) => suggestion(written ?? '', [known]));
  return written && !policy ? spec.refuse('imagePullPolicy', 'must be Always, IfNotPresent or Never') : policy;
}

export function configMap(name: string, data: Record<string, string>): Manifest {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data };
}

/** As `data`, because server-side apply does not remove a key that came through `stringData`. */
export function secret(name: string, values: Record<string, string>): Manifest {
  const data = Object.entries(values).map(([key, value]) => [key, Buffer.from(value).toString('base64')] as const);
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name }, data: Object.fromEntries(data) };
}
