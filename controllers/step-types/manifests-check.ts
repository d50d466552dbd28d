// The dry run of a manifests step: its kinds, its account's rights, and what each object would become.
import { accountUser, isMarkedFor, markedOwner, ownerMarks } from '../../api/names.js';
import { type KubeObject, type Resource, resource } from '../../api/objects.js';
import { excerpt } from '../../api/text.js';
import type { ObjectRef } from '../../api/workflows.js';
import { differences } from '../../plan/differences.js';
import { entryKey } from '../../plan/inventory.js';
import { type Refusal, worstOf } from '../../plan/jobs/refusal.js';
import { listSome, Problem } from '../../plan/problem.js';
import { OWNER_KIND } from '../../plan/step-types/kept.js';
import {
  accountOf,
  isNamed,
  type ManifestsOrder,
  outputSources,
  render,
  type Rendered,
} from '../../plan/step-types/manifests.js';
import { mapConcurrently } from '../../platform/concurrency.js';
import type { Discovered, Kube } from '../../platform/kube/client.js';
import { discover } from '../../platform/kube/discovery.js';
import { hasCode, isApiRefusal, isInvalid, type KubeError, withoutPreamble } from '../../platform/kube/errors.js';
import type { Owner } from '../owner.js';
import type { Checked, CheckOptions } from './step-type.js';

const VERBS = ['get', 'list', 'watch', 'create', 'patch', 'delete'];
const RENAME_ADVICE = '. To rename an application, give it previousNames';
const accessReviews = resource<{ status: { allowed: boolean } }>('authorization.k8s.io/v1', 'SelfSubjectAccessReview');

export type Served = Rendered & { resource: Discovered };

export function userOf({ holder, manifests }: ManifestsOrder): string {
  return accountUser({ namespace: holder.namespace, name: accountOf(manifests) });
}

export function holderOf({ namespace, name }: ManifestsOrder['holder']): ObjectRef {
  return { kind: OWNER_KIND, namespace, name };
}

/** Throws a Problem at a kind that cannot be applied. */
export function locate({ kube }: Owner, rendered: Rendered[]): Promise<Served[]> {
  return mapConcurrently(rendered, async (one) => {
    const { apiVersion, kind } = one.object;
    // A kind that was missing a moment ago may be what a retry is about.
    const found = (await discover(kube, apiVersion, kind)) ?? (await kube.discover(apiVersion, kind));
    const name = excerpt(`${kind} in ${apiVersion}`);
    if (!found)
      throw new Problem(`${one.field}: the cluster has no kind ${name}. Correct it, or install its CRD and retry`);
    if (!found.namespaced)
      throw new Problem(`${one.field}: ${name} is cluster-scoped, and a step keeps only objects of its namespace`);
    return { ...one, resource: found };
  });
}

export async function checkManifests(owner: Owner, order: ManifestsOrder, options: CheckOptions): Promise<Checked> {
  if (order.role === 'teardown') return options.isPreview ? {} : checkTeardown(owner, order);
  const rendered = render(order);
  outputSources(order, rendered);
  const unknown = rendered.find((one) => one.unknown)?.unknown;
  if (unknown && !options.isEarly) throw unknown;
  const served = await locate(owner, rendered);
  const lacking = options.isPreview
    ? undefined
    : await findLackingRight(
        owner,
        order,
        served.map((one) => one.resource),
      );
  if (lacking) return { refusal: lacking };

  const kube = options.isPreview ? owner.kube : owner.kube.as(userOf(order));
  const tried = await mapConcurrently(served, (one) => tryObject(kube, order, one));
  const keys = served.map(({ object }) => entryKey({ kind: object.kind, ...object.metadata }));
  const dropped = served.every(isNamed) ? order.present.map(entryKey).filter((key) => !keys.includes(key)) : [];
  return {
    refusal: worstOf(tried.map(({ refusal }) => refusal)),
    changes: [...tried.flatMap(({ changes = [] }) => changes), ...dropped.map((key) => `delete ${key}`)],
  };
}

/** What is deleted follows from the inventory. So only a new account can be at fault, and then the old one is used. */
async function checkTeardown(owner: Owner, order: ManifestsOrder): Promise<Checked> {
  if (accountOf(order.manifests) === order.appliedAs || !owner.object.metadata.deletionTimestamp) return {};
  const kinds = order.present.map(({ apiVersion, kind, plural }) => resource(apiVersion, kind, plural));
  const lacking = await findLackingRight(owner, order, kinds);
  return { refusal: lacking && { ...lacking, verdict: 'invalid' } };
}

/** Rights are asked for up front, so that nothing is created that could not be watched or deleted. */
async function findLackingRight(
  owner: Owner,
  order: ManifestsOrder,
  resources: Resource<unknown>[],
): Promise<Refusal | undefined> {
  const kube = owner.unfenced.as(userOf(order));
  const { namespace } = order.holder;
  const kinds = new Map(resources.map((one) => [`${one.apiVersion} ${one.plural}`, one]));
  const allows = async ({ apiVersion, plural }: Resource<unknown>, verb: string): Promise<boolean> => {
    const resourceAttributes = { namespace, verb, group: apiVersion.replace(/\/?[^/]+$/, ''), resource: plural };
    const review = { metadata: { name: '' }, spec: { resourceAttributes } };
    return (await kube.create(accessReviews, review, { dryRun: true })).status.allowed;
  };
  for (const kind of kinds.values()) {
    const answers = await Promise.all(VERBS.map((verb) => allows(kind, verb)));
    const lacking = VERBS.filter((_, index) => !answers[index]);
    const [first] = lacking;
    if (!first) continue;
    owner.waits.probe([userOf(order), kind.plural, first], false, () => allows(kind, first));
    const account = `${order.field}: the service account ${accountOf(order.manifests)}`;
    return { verdict: 'blocked', message: `${account} may not ${lacking.join(', ')} ${kind.plural} in ${namespace}` };
  }
  return undefined;
}

async function tryObject(kube: Kube, order: ManifestsOrder, served: Served): Promise<Checked> {
  const { field, object, resource: kind, unknown } = served;
  const key = entryKey({ kind: object.kind, ...object.metadata });
  const holder = holderOf(order.holder);
  try {
    const live = isNamed(served) ? await kube.get(kind, object.metadata) : undefined;
    if (live && !order.present.map(entryKey).includes(key) && !isMarkedFor(live, holder))
      throw new Problem(
        `${field}: ${key} exists and belongs to ${describeOwner(live)}, so it is not taken${order.references.operationId && markedOwner(live)?.name.startsWith(order.references.operationId) ? RENAME_ADVICE : ''}`,
      );
    if (unknown) return { changes: [`${live ? 'update' : 'create'} ${key}, with outputs that are not known yet`] };
    const marks = ownerMarks(holder);
    const { labels, annotations } = object.metadata as Partial<typeof marks>;
    const metadata = {
      ...object.metadata,
      labels: { ...marks.labels, ...labels },
      annotations: { ...marks.annotations, ...annotations },
    };
    const after = await kube
      .apply(kind, { ...object, metadata }, undefined, { dryRun: true })
      .catch((error: unknown) => {
        // The real apply can take back the fields that others have set, and a dry run cannot.
        if (live && hasCode(error, 422) && !/immutable|[Ff]orbidden/.test(String(error)))
          return replaced(kube, served, live);
        throw error;
      });
    return { changes: live ? describeUpdate(key, live, after) : [`create ${key}`] };
  } catch (error) {
    if (!isApiRefusal(error) && !isInvalid(error)) throw error;
    return { refusal: refusalOf(error as KubeError, `${field} (${key})`), changes: [`apply ${key}`] };
  }
}

/** What the object would be with nobody's fields but the manifest's. */
function replaced(kube: Kube, { object, resource: kind }: Served, live: KubeObject): Promise<KubeObject> {
  const metadata = { ...live.metadata, managedFields: undefined };
  return kube.replace(kind, { ...object, metadata }, undefined, { dryRun: true });
}

function describeOwner(live: KubeObject): string {
  const { kind, name } = markedOwner(live) ?? live.metadata.ownerReferences?.[0] ?? {};
  return name ? `${kind === OWNER_KIND ? 'AppDeployment' : kind} ${name}` : 'someone else';
}

/** It names fields and no values, which may be a Secret's. */
function describeUpdate(key: string, live: KubeObject, after: KubeObject): string[] {
  const content = ({ metadata: { labels, annotations = {} }, ...rest }: KubeObject): object => {
    const own = Object.entries(annotations).filter(([name]) => !name.startsWith('windlass.dev/'));
    return { ...rest, status: undefined, metadata: { labels, annotations: Object.fromEntries(own) } };
  };
  const paths = differences(content(live), content(after)).map(({ path }) => path);
  return paths.length > 0 ? [`update ${key} (${listSome(paths)})`] : [];
}

function refusalOf(error: KubeError, place: string): Refusal {
  const message = `${place}: ${withoutPreamble(error.message).replace(/^\S+ "[^"]*" is (invalid|forbidden): /, '')}`;
  // The server quotes the whole value of such a field before it says what is wrong.
  const fixed = /(\S+): Invalid value: .*field is immutable/s.exec(error.message)?.[1];
  if (fixed)
    return { verdict: 'invalid', message: `${place}: ${fixed} cannot be changed. Give the object a new name`, error };
  const isJudged = isInvalid(error) || hasCode(error, 403);
  const mayPass =
    /exceeded quota|status unknown for quota|cannot \w+ resource|serviceaccount ".*" not found|attempting to grant/.test(
      message,
    );
  return { verdict: mayPass ? 'blocked' : isJudged ? 'invalid' : 'unknown', message, error };
}
