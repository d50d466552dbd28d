// Reading an App's spec, whose `provisioner` is free-form and so is not checked by the API server.
import {
  type App,
  APP_ANNOTATION,
  APP_LABEL,
  type AppDocument,
  type Pin,
  type ProvisionerSpec,
} from '../../api/app.js';
import { digest } from '../../api/digest.js';
import { isFields } from '../fields.js';
import { Problem } from '../problem.js';
import { isGuarded } from '../restore.js';

/** One of an App's provisioners. */
export interface Service {
  service: string;
  requested: string;
  /** Its place in `spec.provisioner.services`. Absent for the App's own. */
  index?: number;
}

const MOST_SERVICES = 20;
const SERVICE_NAME = /^[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?$/;

export function isUnmanaged({ spec }: Pick<AppDocument, 'spec'>): boolean {
  return spec.provisioner === 'ignore';
}

/** In place of a run's ID, when the command line drives an App itself. */
export const DIRECT_RUN = 'direct';

export function isDirect(app: App): boolean {
  return app.metadata.annotations?.[APP_ANNOTATION.direct] === 'true' || wasDirectUntilReplaced(app);
}

/** Removing only the annotation hands the App to the watcher. `kubectl replace` removes the finalizer with it. */
function wasDirectUntilReplaced(app: App): boolean {
  const isUnsaid = app.metadata.annotations?.[APP_ANNOTATION.direct] === undefined;
  return isUnsaid && app.status?.workflow?.runId === DIRECT_RUN && !isGuarded(app) && !isUnmanaged(app);
}

export function isSignalled({ metadata }: App): boolean {
  return metadata.annotations?.[APP_ANNOTATION.updateSignal] === 'true';
}

/** In the order in which they run: the App's own is last. Throws a Problem. */
export function servicesOf({ metadata, spec }: AppDocument): Service[] {
  const own: unknown = spec.provisioner ?? {};
  if (!isFields(own)) throw new Problem('spec.provisioner must be a map, or the word ignore');
  const listed = own.services ?? [];
  if (!Array.isArray(listed) || listed.length > MOST_SERVICES) {
    throw new Problem(`spec.provisioner.services must be a list of at most ${MOST_SERVICES} entries`);
  }
  const all = [...listed.map(listedService), serviceOf(metadata.name, own, 'spec.provisioner')];
  const repeated = all.find(({ service }, index) => all.findIndex((other) => other.service === service) < index);
  if (repeated) throw new Problem(`The name ${repeated.service} is given to two of the App and its services`);
  return all;
}

/** Each with its pin, if it has one. A version stays pinned for as long as the spec asks for the same. */
export function pinnedServices(app: AppDocument, pins: Pin[] = []): (Service & Partial<Pin>)[] {
  if (isUnmanaged(app)) return [];
  return servicesOf(app).map((service) => ({
    ...pins.find((pin) => pin.service === service.service && pin.requested === service.requested),
    ...service,
  }));
}

function listedService(entry: unknown, index: number): Service {
  const path = `spec.provisioner.services[${index}]`;
  const [[name, spec] = [''], ...more] = isFields(entry) ? Object.entries(entry) : [];
  const settings = spec ?? {};
  if (more.length > 0 || !SERVICE_NAME.test(name) || !isFields(settings)) {
    throw new Problem(`${path} must have one key, a name in lower case, whose value is a map`);
  }
  if (settings.services !== undefined) throw new Problem(`${path}.${name} cannot have services of its own`);
  return { ...serviceOf(name, settings, `${path}.${name}`), index };
}

function serviceOf(service: string, spec: Record<string, unknown>, path: string): Service {
  const requested = spec.package ?? `@provisioner/${service}`;
  if (typeof requested !== 'string' || requested.length > 300) {
    throw new Problem(`${path}.package must be a package's name, or name@range`);
  }
  return { service, requested };
}

/** A copy, with `change` applied to the spec of each provisioner. What is malformed is passed over. */
function mapSpecs(app: AppDocument, change: (spec: ProvisionerSpec, service: string) => void): AppDocument {
  const copy = JSON.parse(JSON.stringify(app)) as AppDocument;
  const own = (copy.spec.provisioner ??= {});
  if (!isFields(own)) return copy;
  const listed = Array.isArray(own.services) ? own.services.filter(isFields) : [];
  for (const [service, spec] of listed.flatMap((entry) => Object.entries(entry)))
    if (isFields(spec)) change(spec, service);
  change(own, copy.metadata.name);
  return copy;
}

/** The spec of each provisioner. What is malformed is passed over. */
export function specsOf(app: App | AppDocument): { service: string; spec: ProvisionerSpec }[] {
  const found: ReturnType<typeof specsOf> = [];
  mapSpecs(documentOf(app), (spec, service) => found.push({ service, spec }));
  return found;
}

/** What provisioners are shown of an App. */
export function documentOf({ apiVersion, kind, metadata, spec }: App | AppDocument): AppDocument {
  const { name, namespace = '', labels, annotations = {} } = metadata;
  const shown = Object.entries(annotations).filter(([key]) => !/^(kubectl\.kubernetes\.io|windlass\.dev)\//.test(key));
  return { apiVersion, kind, metadata: { name, namespace, labels, annotations: Object.fromEntries(shown) }, spec };
}

/** An earlier version of an App, with the removal options that it has now, or with none. */
export function withRemovalOptions(past: AppDocument, present: App | undefined): AppDocument {
  const options = new Map<string, ProvisionerSpec['deprovision']>();
  if (present) mapSpecs(documentOf(present), (spec, service) => options.set(service, spec.deprovision));
  return mapSpecs(past, (spec, service) => (spec.deprovision = options.get(service)));
}

function isNo(value: unknown): boolean {
  return /^"?(false|no|n|off|0)"?$/i.test(JSON.stringify(value ?? true));
}

/** False if this provisioner's spec has `wait: false`, with which the App is Running whatever its pods do. */
export function waitsForPods(app: App | AppDocument, service = app.metadata.name): boolean {
  return !isNo(specsOf(app).find((one) => one.service === service)?.spec.wait);
}

/** The options that Windlass itself acts on. A value that is not understood leaves the safe default. */
export function removalOptions({ spec }: App): { keepVolumes: boolean; force: boolean } {
  const options =
    isFields(spec.provisioner) && isFields(spec.provisioner.deprovision) ? spec.provisioner.deprovision : {};
  return {
    keepVolumes: !isNo(options['keep-vol']),
    force: /^"?(true|yes|y|on|1)"?$/i.test(JSON.stringify(options.force ?? false)),
  };
}

/** What provisioners have to act on. How they are retried, who may call them and how they are removed is not. */
export function inputOf(app: App): string {
  const { spec } = mapSpecs(documentOf(app), (one) => delete one.deprovision);
  const { retry, timeout, onFailure, allowCallsFrom, ...acted } = spec;
  return digest([acted, app.metadata.labels?.[APP_LABEL.edition] ?? 'latest']);
}

/** What a failure is a failure of. A longer timeout, or more attempts, may end it too. */
export function attemptOf(app: App): string {
  return digest([inputOf(app), app.spec.timeout, app.spec.retry]);
}

export function interfacesOf({ metadata, spec }: App): string[] {
  const labelled = Object.entries(metadata.labels ?? {})
    .filter(([key, value]) => key.startsWith(APP_LABEL.interfacePrefix) && value === 'true')
    .map(([key]) => key.slice(APP_LABEL.interfacePrefix.length));
  const offered = [spec.services].flat().flatMap((entry) => (isFields(entry) ? Object.keys(entry) : []));
  return [...new Set([...labelled, ...offered])].sort();
}
