// What the CRD cannot check about a version. Pods are judged by a dry run, and cron expressions when they are parsed.
import { LABEL_PATTERN } from '../../api/names.js';
import { SYSTEM_LIMITS, type SystemApp, type SystemDeployment } from '../../api/system-deployment.js';
import { listSome } from '../problem.js';
import { RESERVED_VARIABLES } from './workloads.js';

const LABEL_RULE = 'the name must be up to 63 lower-case letters, digits and -';
const PATH = /^\/[\w.~!$&'()*+,;=:@%/-]*$/;
const DOT_SEGMENT = /\/(\.|%2e){1,2}(\/|$)/i;

/** `/api/` and `/api` are one route. The root is the empty prefix. */
export function routePrefix(pathPrefix: string): string {
  return pathPrefix.replace(/\/+$/, '');
}

/** The first thing that is wrong, beginning with its field. */
export function faultOf(version: SystemDeployment): string | undefined {
  return faults(version).next().value ?? undefined;
}

function* faults({ spec }: SystemDeployment): Generator<string, void> {
  const apps = Object.entries(spec.apps);
  const { componentsPerVersion, cronsPerVersion } = SYSTEM_LIMITS;
  if (apps.flatMap(([, app]) => Object.keys(app.components)).length > componentsPerVersion)
    yield `spec.apps: a version can have at most ${componentsPerVersion} components`;
  if (apps.flatMap(([, app]) => app.adapters?.cron ?? []).length > cronsPerVersion)
    yield `spec.apps: a version can have at most ${cronsPerVersion} cron entries`;
  const claimed = new Map<string, string>();
  for (const [name, app] of apps) {
    const field = `spec.apps.${name}`;
    if (!LABEL_PATTERN.test(name)) yield `${field}: ${LABEL_RULE}`;
    yield* componentFaults(app, field);
    yield* adapterFaults(app, field, claimed);
  }
}

function* componentFaults({ components }: SystemApp, app: string): Generator<string, void> {
  for (const [name, component] of Object.entries(components)) {
    const field = `${app}.components.${name}`;
    if (!LABEL_PATTERN.test(name)) yield `${field}: ${LABEL_RULE}`;
    const reserved = component.env?.findIndex((variable) => RESERVED_VARIABLES.includes(variable.name)) ?? -1;
    if (reserved >= 0) yield `${field}.env[${reserved}].name: Windlass sets ${RESERVED_VARIABLES.join(' and ')}`;
    // Server-side apply refuses these repeats, although a dry run of the creation does not.
    const keys = {
      env: component.env?.map((variable) => variable.name),
      volumes: component.volumes?.map((volume) => volume.name),
      volumeMounts: component.volumeMounts?.map((mount) => mount.mountPath),
      imagePullSecrets: component.imagePullSecrets?.map((secret) => secret.name),
    };
    for (const [list, names = []] of Object.entries(keys)) {
      const repeat = names.findIndex((key, index) => names.indexOf(key) !== index);
      if (repeat >= 0) yield `${field}.${list}[${repeat}]: "${names[repeat]}" is given twice`;
    }
  }
}

function* adapterFaults(app: SystemApp, appField: string, claimed: Map<string, string>): Generator<string, void> {
  function* target(field: string, component: string): Generator<string, void> {
    if (Object.hasOwn(app.components, component)) return;
    yield `${field}.component: this app has no component "${component}". It has ${listSome(Object.keys(app.components))}`;
  }
  const isPath = (path: string): boolean => PATH.test(path) && !DOT_SEGMENT.test(path);
  const pathRule = 'must be a URL path that begins with /, with no . or .. segment';

  for (const [index, { component, pathPrefix }] of (app.adapters?.http ?? []).entries()) {
    const field = `${appField}.adapters.http[${index}]`;
    yield* target(field, component);
    if (!isPath(pathPrefix)) yield `${field}.pathPrefix: ${pathRule}`;
    const earlier = claimed.get(routePrefix(pathPrefix));
    if (earlier) yield `${field}.pathPrefix: ${pathPrefix} is already claimed by ${earlier}`;
    claimed.set(routePrefix(pathPrefix), field);
  }
  for (const [index, { component, path }] of (app.adapters?.cron ?? []).entries()) {
    const field = `${appField}.adapters.cron[${index}]`;
    yield* target(field, component);
    if (!isPath(path.replace(/\?[!-"$-~]*$/, ''))) yield `${field}.path: ${pathRule}`;
  }
}
