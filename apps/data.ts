// Finds the volumes and passwords that belong to an App's name, as the user and before anything is changed.
import type { App, AppAddress } from '../api/app.js';
import { generatedSecretName } from '../api/app-names.js';
import { LABEL } from '../api/labels.js';
import { type KubeObject, secrets } from '../api/objects.js';
import type { AppData } from '../plan/app/data.js';
import { claims, isClaim } from '../plan/app/objects.js';
import type { Kube } from '../platform/kube/client.js';
import { isForbidden } from '../platform/kube/errors.js';
import { ANSWERS_ROLE } from './answers.js';
import { belongsTo } from './manifests.js';

/** The names of the passwords that have been generated for an App of this name. */
export async function generatedKeys(kube: Kube, { namespace, name }: AppAddress): Promise<string[]> {
  const secret = await kube.get(secrets, { namespace, name: generatedSecretName(name) });
  return secret && belongsTo(secret, name) ? Object.keys(secret.data ?? {}) : [];
}

/** It goes by the same marks as the removal does, so it also finds what an earlier install of this name kept. */
export async function findData(kube: Kube, { namespace, name }: AppAddress, app?: App): Promise<AppData> {
  let isPartial = false;
  const unlessForbidden = (error: unknown): undefined => {
    if (!isForbidden(error)) throw error;
    isPartial = true;
  };
  const answersSecret = app?.spec.answersSecret;
  const [listed, passwords = [], answers] = await Promise.all([
    kube.list(claims, { namespace }).catch(unlessForbidden),
    generatedKeys(kube, { namespace, name }).catch(unlessForbidden),
    answersSecret ? kube.get(secrets, { namespace, name: answersSecret }).catch(unlessForbidden) : undefined,
  ]);
  const inventory = app?.status?.inventory ?? [];
  const recorded = new Set(inventory.map(({ uid }) => uid));
  const namesOf = (isWanted: (claim: KubeObject) => boolean): string[] | undefined =>
    listed
      ?.filter((claim) => !claim.metadata.deletionTimestamp && isWanted(claim))
      .map(({ metadata }) => metadata.name);
  return {
    namespace,
    name,
    claims:
      namesOf((claim) => belongsTo(claim, name) || recorded.has(claim.metadata.uid)) ??
      inventory.filter(isClaim).map((entry) => entry.name),
    passwords,
    answers:
      answers && belongsTo(answers, name) && answers.metadata.labels?.[LABEL.role] === ANSWERS_ROLE
        ? Object.keys(answers.data ?? {})
        : [],
    ownedClaims:
      namesOf(({ metadata }) => metadata.ownerReferences?.some(({ uid }) => recorded.has(uid)) ?? false) ?? [],
    isPartial,
  };
}
