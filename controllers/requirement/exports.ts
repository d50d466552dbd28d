// Hands a Requirement what its Blueprint exports, and nothing else of the environment.
import { canonicalJson } from '../../api/digest.js';
import { isMarkedFor, outputsSecretName, ownerMarks } from '../../api/names.js';
import { type KubeObject, RBAC_GROUP, type Resource, roleBindings, roles, secrets } from '../../api/objects.js';
import type { Operation } from '../../api/operation.js';
import type { Sorted } from '../../plan/app-deployment/outputs.js';
import { sourceOf } from '../../plan/blueprint/recipe.js';
import { Problem } from '../../plan/problem.js';
import { decodeSecret } from '../../platform/kube/secrets.js';
import { removeMarked } from '../children.js';
import { publish } from '../outputs.js';
import type { RequirementOwner } from './order.js';

/** Throws a Problem if an output is missing, or if a name that it needs is another's. */
export async function publishExports(
  owner: RequirementOwner,
  operation: Operation,
  exports: Record<string, string>,
): Promise<void> {
  const [plain, secret]: [[string, unknown][], Sorted['secret']] = [[], new Map<string, string>()];
  const applications = operation.status?.applications ?? [];
  for (const [name, reference] of Object.entries(exports)) {
    const { application, key = '' } = sourceOf(reference, applications) ?? {};
    const { outputs = {}, secretOutputs } = applications.find((one) => one.name === application) ?? {};
    const stored = secretOutputs?.keys.includes(key)
      ? await owner.kube.get(secrets, { namespace: operation.metadata.namespace, name: secretOutputs.secretName })
      : undefined;
    const value = decodeSecret(stored)[key];
    if (typeof value === 'string') secret.set(name, value);
    else if (Object.hasOwn(outputs, key)) plain.push([name, outputs[key]]);
    else throw new Problem(`The Blueprint exports ${reference} as ${name}, and ${application} has no output ${key}`);
  }
  await publish(owner, { plain: Object.fromEntries(plain), secret });
  await keepReaders(owner);
}

export async function withdrawExports(owner: RequirementOwner): Promise<void> {
  delete owner.status.secretOutputs;
  delete owner.status.outputs;
  // The right goes first, so that it never covers a Secret that another has made under the name.
  await keepReaders(owner);
  if (owner.object.spec.blueprint) await removeMarked(owner, secrets, owner.beside(outputsSecretName(owner.ref.name)));
}

/** Lets `spec.readers` read the Secret, so that a developer needs no right to Secrets in general. */
export async function keepReaders(owner: RequirementOwner): Promise<void> {
  const { object, status } = owner;
  const name = outputsSecretName(owner.ref.name);
  const subjects = status.secretOutputs
    ? (object.spec.readers ?? []).map((reader) => ({ apiGroup: RBAC_GROUP, ...reader }))
    : [];
  if (subjects.length === 0) {
    if (status.hasReaders)
      for (const resource of [roleBindings, roles]) await removeMarked(owner, resource, owner.beside(name));
    return void delete status.hasReaders;
  }
  status.hasReaders = true;
  await keep(owner, roles, {
    rules: [{ apiGroups: [''], resources: ['secrets'], resourceNames: [name], verbs: ['get'] }],
  });
  await keep(owner, roleBindings, { roleRef: { apiGroup: RBAC_GROUP, kind: roles.kind, name }, subjects });
}

async function keep(owner: RequirementOwner, resource: Resource<KubeObject>, content: object): Promise<void> {
  const { kube, ref, object } = owner;
  const at = owner.beside(outputsSecretName(ref.name));
  const live = await kube.get(resource, at);
  if (live && !isMarkedFor(live, ref))
    throw new Problem(`spec.readers needs the name of the ${resource.kind} ${at.name}, which is another's`);
  if (live && canonicalJson({ ...live, ...content }) === canonicalJson(live)) return;
  const ownerReferences = [{ apiVersion: object.apiVersion, kind: object.kind, name: ref.name, uid: ref.uid }];
  await (live
    ? kube.replace(resource, { ...live, ...content })
    : kube.create(resource, { metadata: { ...at, ...ownerMarks(ref), ownerReferences }, ...content }));
}
