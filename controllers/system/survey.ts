// Reads a System's versions and Deployments, with one list each however many there are.
import { ownerSelector } from '../../api/names.js';
import { type Deployment, deployments } from '../../api/objects.js';
import type { System } from '../../api/system.js';
import { type SystemDeployment, systemDeployments } from '../../api/system-deployment.js';
import type { ObjectRef } from '../../api/workflows.js';
import { rebind } from '../../plan/system/changes.js';
import { keptScheduleIds } from '../../plan/system/cron.js';
import { Situation } from '../../plan/system/situation.js';
import type { Kube } from '../../platform/kube/client.js';
import { isScheduleMissing } from '../../platform/temporal.js';
import type { Owner } from '../owner.js';

export type SystemOwner = Owner<System>;

export interface Survey {
  owner: SystemOwner;
  situation: Situation;
  /** Those marked as the System's, by name. Whoever applies or removes one keeps this up to date. */
  found: Map<string, Deployment>;
}

/** An Owner lasts for one attempt at one activity. */
const surveys = new WeakMap<SystemOwner, Survey>();

export async function listVersions(kube: Kube, { namespace, name }: ObjectRef): Promise<SystemDeployment[]> {
  return (await kube.list(systemDeployments, { namespace })).filter(({ spec }) => spec.system === name);
}

export async function surveyOf(owner: SystemOwner): Promise<Survey> {
  const known = surveys.get(owner);
  if (known) return known;
  const { kube, ref } = owner;
  const [versions, listed, missing] = await Promise.all([
    listVersions(kube, ref),
    kube.list(deployments, { namespace: ref.namespace, labelSelector: ownerSelector(ref) }),
    Promise.all(keptScheduleIds(owner.object).map((id) => isScheduleMissing(owner.temporal, id))),
  ]);
  if (missing.includes(true)) delete owner.status.scheduled;
  const found = new Map(listed.map((deployment) => [deployment.metadata.name, deployment]));
  const survey = { owner, situation: new Situation(owner.object, versions, (name) => found.get(name)), found };
  rebind(survey.situation);
  surveys.set(owner, survey);
  return survey;
}
