// From an edition of a manifest to the App that installs it.
import { APP_ANNOTATION, APP_LABEL, type AppDocument, type AppSpec } from '../../api/app.js';
import { ANNOTATION } from '../../api/labels.js';
import { labelValue } from '../../api/names.js';
import { excerpt } from '../../api/text.js';
import { UserError } from '../../platform/errors.js';
import { Fields, isMapping, type Mapping } from '../flow/fields.js';
import { APP_TYPE, type AppManifest, type Edition } from './manifest.js';
import { nameProblem } from './name-rules.js';

const FORMAT_KEYS = ['provisioner', 'routes', 'services', 'navstation', 'marina'];
const SPEC_KEYS = [...FORMAT_KEYS, 'answersSecret', 'allowCallsFrom', 'retry', 'onFailure', 'timeout'];

/** An App that was saved from a cluster has these, and they are about that object. */
const STORED_ANNOTATIONS = [ANNOTATION.provisionedBy, ANNOTATION.provisionedAs, APP_ANNOTATION.direct] as string[];

/** Those worth offering, with the one to take by default first. */
export function offeredEditions({ editions }: AppManifest): Edition[] {
  const open = editions.filter(({ status }) => status !== 'private');
  return (open.length > 0 ? open : editions).toSorted((a, b) => Number(b.isDefault) - Number(a.isDefault));
}

export function editionOf(manifest: AppManifest, name = offeredEditions(manifest)[0]?.name): Edition {
  const found = manifest.editions.find((edition) => edition.name === name);
  if (found) return found;
  const known = manifest.editions.map((edition) => edition.name).join(', ');
  throw new UserError(`${manifest.appId} has no edition "${name}". It has: ${known}.`);
}

export interface Placement {
  namespace: string;
  /** By default the manifest's. */
  name?: string;
}

export function toApp(
  manifest: AppManifest,
  edition: Edition,
  { namespace, name = manifest.appId.toLowerCase() }: Placement,
): { app: AppDocument; warnings: string[] } {
  const problem = nameProblem(name);
  if (problem) throw new UserError(`"${excerpt(name, 80)}" cannot be the name of an App. ${problem}`);
  const warnings = [...manifest.warnings, ...edition.warnings];
  const fields = new Fields(structuredClone(edition.spec), 'spec', (message) => warnings.push(message));
  const spec = fields.knows(SPEC_KEYS).values;
  for (const key of Object.keys(spec)) if (!fields.has(key)) delete spec[key];
  if (fields.has('routes')) spec.routes = fields.mappings('routes').map((route) => readRoute(route, manifest, name));
  if (spec.provisioner !== 'ignore') {
    // Under another name, the App would otherwise look for another package.
    const usual = name === manifest.appId ? undefined : `@provisioner/${manifest.appId.toLowerCase()}`;
    const provisioner = fields.mapping('provisioner');
    spec.provisioner = { ...provisioner.values, package: provisioner.text('package') ?? manifest.package ?? usual };
  }
  const metadata = { name, namespace, ...marksOf(manifest, edition) };
  return { app: JSON.parse(JSON.stringify({ ...APP_TYPE, metadata, spec: spec as AppSpec })) as AppDocument, warnings };
}

/** The API server is strict about the types in a route, where manifests are not. */
function readRoute(route: Fields, { appId }: AppManifest, name: string): Mapping {
  const type = route.requiredText('type').toLowerCase();
  if (type !== 'http' && type !== 'tcp') route.refuse('type', 'must be http or tcp');
  const target = route.text('targetService') ?? appId;
  const [tcp, http] = [route.mapping('tcp'), route.mapping('http')];
  const port = tcp.integer('port', 0, 65535);
  return {
    ...route.values,
    type,
    targetService: target === appId ? name : target,
    targetPort: route.integer('targetPort', 0, 65535),
    disabled: route.flag('disabled'),
    private: route.flag('private'),
    tcp: isMapping(route.get('tcp'))
      ? { ...tcp.values, name: tcp.text('name'), port, strictPort: tcp.flag('strictPort') }
      : undefined,
    http: isMapping(route.get('http')) ? http.values : undefined,
  };
}

function marksOf(manifest: AppManifest, edition: Edition): Record<'labels' | 'annotations', Mapping> {
  if (manifest.metadata) {
    const kept = Object.entries(manifest.metadata.annotations).filter(
      ([key]) => !STORED_ANNOTATIONS.includes(key) && !key.startsWith('kubectl.kubernetes.io/'),
    );
    return { labels: manifest.metadata.labels, annotations: Object.fromEntries(kept) };
  }
  const asLabel = (text: string): string => text.replace(/[^\w.-]+/g, '-').replace(/^[-_.]+|[-_.]+$/g, '');
  const interfaces = edition.interfaces.map((name) => [APP_LABEL.interfacePrefix + asLabel(name), 'true'] as const);
  return {
    labels: { [APP_LABEL.edition]: labelValue(asLabel(edition.name)), ...Object.fromEntries(interfaces) },
    annotations: {
      [APP_ANNOTATION.appId]: manifest.appId,
      [APP_ANNOTATION.display]: manifest.title,
      [APP_ANNOTATION.description]: manifest.summary,
      [APP_ANNOTATION.iconUrl]: manifest.icon?.startsWith('https://') ? manifest.icon : undefined,
    },
  };
}
