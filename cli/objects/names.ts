// Finds what a name on a command line means. Whatever a command prints as a name can be given to another.
import { appDeployments } from '../../api/app-deployment.js';
import type { Definition, Managed } from '../../api/kind.js';
import { ALL_KINDS, isDriven } from '../../api/kinds.js';
import { NAME_PATTERN } from '../../api/names.js';
import type { Resource } from '../../api/objects.js';
import { operations } from '../../api/operation.js';
import { requirements } from '../../api/requirement.js';
import { listObjects } from '../../inspect/list.js';
import { type Found, found, label } from '../../inspect/target.js';
import { keptLogsOf } from '../../plan/kept-logs.js';
import { stepsOf } from '../../plan/kinds.js';
import { jobNamesOf } from '../../plan/work.js';
import { UserError } from '../../platform/errors.js';
import type { Connection } from './connect.js';
import { findKind, kindNamed, unknownKind } from './kinds.js';

/** An object, or a step of it. */
export interface Named {
  object: Found;
  /** Empty for the whole object. Otherwise a step or a Job, as in `tofu` and `provision`. */
  path: string[];
  /** If the path begins with an application of an Operation, its AppDeployment, while it has one. */
  application?: Found;
}

export interface ParsedName {
  kindWord: string;
  /** Set if the name itself has one. */
  namespace?: string;
  name: string;
  path: string[];
}

/** `KIND/NAME…`, `KIND NAME…`, or as Temporal shows an object: `Operation shop/pr-1` and `windlass/operation/shop/pr-1`. */
export function parseNames(words: string[]): ParsedName[] {
  const [first = '', ...rest] = words.flatMap((word) => word.trim().split(/\s+/));
  const hasKindApart = !first.includes('/');
  if (hasKindApart && rest.length === 0) {
    throw new UserError(`Name the object too, as in ${kindNamed(first).kind.toLowerCase()}/NAME.`);
  }
  return [...new Set(hasKindApart ? rest.map((name) => `${first}/${name}`) : [first, ...rest])].map((word) => {
    const isWorkflowId = /^windlass\/.*\//.test(word);
    const [kindWord = '', ...parts] = word.split('/').slice(isWorkflowId ? 1 : 0);
    const kind = findKind(kindWord);
    const hasNamespace = kind?.scope === 'Namespaced' && parts.length > 1 && (isWorkflowId || first === kind.kind);
    const namespace = hasNamespace ? parts[0] : undefined;
    const [name = '', ...path] = parts.slice(hasNamespace ? 1 : 0);
    const isValid = [namespace ?? name, name].every((part) => NAME_PATTERN.test(part)) && !parts.includes('');
    if (kind && !isValid) throw new UserError(`"${word}" does not name an object. Give KIND/NAME.`);
    return { kindWord, namespace, name, path };
  });
}

/** Unless `lenient`, throws if any is missing, so that a typing error changes nothing. */
export async function findNamed(connection: Connection, words: string[], lenient = false): Promise<Named[]> {
  const all = parseNames(words).map(async ({ kindWord, namespace = connection.namespace, name, path }) => {
    const kind = findKind(kindWord);
    if (!kind) return [await findMention(connection, kindWord, name)];
    const named = await findObject({ ...connection, namespace }, kind, name, path);
    if (named || lenient) return named ? [named] : [];
    const where = kind.scope === 'Namespaced' ? ` in namespace ${namespace}` : '';
    throw new UserError(`There is no ${label({ kind, name })}${where}.`);
  });
  return (await Promise.all(all)).flat();
}

/** For a command that acts on whole objects. An application stands for its AppDeployment. */
export async function findTargets(connection: Connection, words: string[], lenient = false): Promise<Found[]> {
  const targets = (await findNamed(connection, words, lenient)).map((named) => {
    const { object, path } = innermost(named);
    if (path.length === 0) return object;
    const step = [label(object), ...path].join('/');
    throw new UserError(`${step} is a step, and has no object of its own. To act on the whole, name ${label(object)}.`);
  });
  return distinct(targets);
}

/** A step runs again when its object is retried. So does an application whose failure its Operation has undone. */
export async function findRetryTargets(connection: Connection, words: string[]): Promise<Found[]> {
  const all = await findNamed(connection, words);
  return distinct(all.map((named) => (named.object.object.status?.failure ? named : innermost(named)).object));
}

/** The same, in terms of the application's own AppDeployment if there is one. */
export function innermost(named: Named): Named {
  return named.application ? { object: named.application, path: named.path.slice(1) } : named;
}

function distinct(targets: Found[]): Found[] {
  return [...new Map(targets.map((target) => [target.uid, target])).values()];
}

async function findObject(
  { kube, namespace: current }: Connection,
  kind: Definition,
  name: string,
  path: string[],
): Promise<Named | undefined> {
  const namespace = kind.scope === 'Namespaced' ? current : undefined;
  const object = await kube.get(kind as Resource<Managed>, { namespace, name });
  const [step] = path;
  const children = step && kind === operations ? (await listObjects(kube, [appDeployments], namespace)).objects : [];
  const application = children.find(({ alias }) => alias === `${label({ kind, name })}/${step}`);
  // An AppDeployment whose teardown is stuck can outlast its Operation.
  if (!object) return application && { object: application, path: path.slice(1) };
  const named = { object: found(kind, object), path, application };
  requireSteps(named);
  return named;
}

/** Throws unless each name in the path is that of a step, or of a Job. */
export function requireSteps({ object: target, path, application }: Named): void {
  const { kind, object } = target;
  const listed = stepsOf(object).map(({ name }) => name);
  const kinds = [kind, ...(kind === operations || kind === requirements ? [appDeployments] : [])].filter(isDriven);
  const known = [...listed, ...kinds.flatMap(({ steps }) => Object.keys(steps)), ...jobsNamedBy(target)];
  const unknown = path.slice(application ? 1 : 0).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const choice = listed.length > 0 ? ` Its steps are ${listed.join(', ')}.` : '';
  throw new UserError(`${label(target)} has no step "${unknown}".${choice}`);
}

function jobsNamedBy({ kind, object }: Found): string[] {
  const failed = keptLogsOf(object.status).flatMap(({ job }) => job ?? []);
  return [...failed, ...(isDriven(kind) ? jobNamesOf(kind, object) : [])];
}

const POD_NAME_BASE = 58;

/** Kubernetes names a pod after its Job, cut short if need be, with its index if it has one, and five random characters. */
function isPodOf(job: string, pod: string): boolean {
  const base = pod.slice(0, -5);
  return [base, base.replace(/\d+-$/, '')].includes(`${job}-`.slice(0, POD_NAME_BASE));
}

/** An object that Windlass has made, such as `job/provision-web`, stands for the step that it belongs to. */
async function findMention({ kube, namespace }: Connection, kindWord: string, name: string): Promise<Named> {
  const kind = kindWord.toLowerCase();
  const isJob = (job: string): boolean => (kind === 'job' && job === name) || (kind === 'pod' && isPodOf(job, name));
  for (const object of (await listObjects(kube, ALL_KINDS, namespace)).objects) {
    const step = stepsOf(object.object).find(({ objects }) =>
      objects.some((made) => made.kind.toLowerCase() === kind && made.name === name),
    );
    const part = jobsNamedBy(object).find(isJob) ?? step?.name;
    if (part) return { object, path: [part] };
  }
  throw unknownKind(kindWord, `Nor does a step in namespace ${namespace} have a ${kindWord}/${name}.`);
}
