// A renamed application keeps its AppDeployment. Only the annotation that names the application changes, in one write.
import type { AppDeployment } from '../../api/app-deployment.js';
import { canonicalJson } from '../../api/digest.js';
import { ANNOTATION } from '../../api/labels.js';
import type { Application } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import { hasBeenReady, whyRetained } from '../app-deployment/deletion-policy.js';
import { hasTeardown, teardownOf } from '../step-types/order.js';
import type { Children } from './children.js';
import type { Write } from './writes.js';

const FORMER_NAMES_KEPT = 8;

function listIn({ metadata }: AppDeployment, key: string): string[] {
  return metadata.annotations?.[key]?.split(',') ?? [];
}

/** Without `previousNames`, an application can still get back a name that it has had, as in a rollback. */
export function renames(children: Children, wanted: Application[]): (Write & { from: string })[] {
  const unlisted = new Map([...children].filter(([name]) => !wanted.some((one) => one.name === name)));
  return wanted.flatMap(({ name, previousNames = [] }) => {
    if (children.has(name)) return [];
    const from =
      previousNames.find((previous) => unlisted.has(previous)) ??
      [...unlisted].find(([, child]) => listIn(child, ANNOTATION.formerNames).includes(name))?.[0];
    const present = from === undefined ? undefined : unlisted.get(from);
    if (from === undefined || !present) return [];
    unlisted.delete(from);
    const former = [...listIn(present, ANNOTATION.formerNames).filter((one) => one !== name), from];
    const annotations = { [ANNOTATION.formerNames]: former.slice(-FORMER_NAMES_KEPT).join() };
    return [{ name, from, present, annotations }];
  });
}

/** The dropped applications that a new one with this spec may turn out to be, under another name. */
export function lookalikes(spec: AppDeployment['spec'], dropped: AppDeployment[]): AppDeployment[] {
  return dropped.filter((child) => !isDeleted(child) && hasSameTeardown(child.spec, spec));
}

/** Manifests need no such guess: no step takes or deletes the objects of another. */
function hasSameTeardown(a: AppDeployment['spec'], b: AppDeployment['spec']): boolean {
  return !a.manifests && hasTeardown(a) && canonicalJson(teardownOf(a)) === canonicalJson(teardownOf(b));
}

/**
 * Whether the teardown of `leaving` would destroy `staying`, as far as can be told without their secret outputs. In a
 * rollback it is the newer one that leaves. If that failed before it had any outputs, nothing tells the two apart.
 */
export function looksTheSame(leaving: AppDeployment, staying: AppDeployment): boolean {
  const replaces = (newer: AppDeployment, older: AppDeployment): boolean =>
    listIn(newer, ANNOTATION.mayReplace).includes(older.metadata.uid);
  if (whyRetained(leaving) || !hasSameTeardown(leaving.spec, staying.spec)) return false;
  if (!replaces(staying, leaving) && !replaces(leaving, staying)) return false;
  const { outputs, secretOutputs } = leaving.status ?? {};
  if (!outputs && !secretOutputs && !hasBeenReady(leaving)) return replaces(leaving, staying);
  return canonicalJson(outputs ?? {}) === canonicalJson(staying.status?.outputs ?? {});
}
