// The specs with which an App's provisioners have run, and clearing away those that nothing can go back to.
import type { App, AppRevision } from '../../api/app.js';
import { LABEL } from '../../api/labels.js';
import { isMarkedFor } from '../../api/names.js';
import { secrets } from '../../api/objects.js';
import { ANSWERS_ROLE } from '../../apps/answers.js';
import { removeRevisionsExcept } from '../children.js';
import { remove } from '../preconditions.js';
import type { Owner, OwnerContext } from '../owner.js';
import { loadRevision } from '../revisions.js';

/** It needs no Temporal, since `--direct` has none. */
export type AppOwner = Owner<App, OwnerContext>;

/** Remembers the Secret that the spec names, to clear it away once it has been superseded. */
export function noteAnswers({ object, status }: AppOwner): void {
  const name = object.spec.answersSecret;
  if (name && !status.answerSecrets?.includes(name)) (status.answerSecrets ??= []).push(name);
}

export async function tidyRevisions(owner: AppOwner): Promise<void> {
  const { object, status } = owner;
  const needed = new Set([
    status.revision,
    status.lastGoodRevision,
    ...(status.packages ?? []).map((one) => one.revision),
  ]);
  await removeRevisionsExcept(owner, [...needed]);
  const earlier = (status.answerSecrets ?? []).filter((name) => name !== object.spec.answersSecret);
  if (earlier.length === 0) return;
  const kept = await Promise.all([...needed].map((name) => loadRevision<AppRevision>(owner, name)));
  for (const name of earlier.filter((one) => !kept.some((revision) => revision?.app.spec.answersSecret === one))) {
    await removeAnswers(owner, name);
    status.answerSecrets = status.answerSecrets?.filter((other) => other !== name);
  }
}

/** Deletes a Secret of answers only if Windlass made it. One of the user's own stays. */
export async function removeAnswers({ kube, ref }: AppOwner, name: string): Promise<void> {
  const secret = await kube.get(secrets, { namespace: ref.namespace, name });
  if (secret && isMarkedFor(secret, ref) && secret.metadata.labels?.[LABEL.role] === ANSWERS_ROLE) {
    await remove(kube, secrets, secret);
  }
}
