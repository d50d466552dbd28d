// The specs with which an App's provisioners have run, and clearing away those that nothing can go back to.
import type { App, AppDocument, Pin } from '../../api/app.js';
import { removeRevisionsExcept } from '../children.js';
import type { Owner } from '../owner.js';
import { loadRevision } from '../revisions.js';
import { removeAnswers } from './answers.js';

export type AppOwner = Owner<App>;

export interface AppRevision {
  app: AppDocument;
  /** Empty for an App that was taken over. */
  packages: Pin[];
}

/** Remembers the Secret that the spec names, to clear it away once it has been superseded. */
export function noteAnswers({ object, status }: AppOwner): void {
  const name = object.spec.answersSecret;
  if (name && !status.answerSecrets?.includes(name)) (status.answerSecrets ??= []).push(name);
}

export async function tidyRevisions(owner: AppOwner): Promise<void> {
  const { kube, object, status, ref } = owner;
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
    await removeAnswers(kube, ref, name);
    status.answerSecrets = status.answerSecrets?.filter((other) => other !== name);
  }
}
