// Reads and claims the AppDeployments that this one depends on, or that depend on it.
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { isReady } from '../../api/conditions.js';
import { type Dependency, hasClaim, holds } from '../../plan/app-deployment/dependencies.js';
import { NAMED_AT_MOST } from '../../plan/problem.js';
import { ifFound } from '../../platform/kube/errors.js';
import type { Owner } from '../owner.js';

export type AppOwner = Owner<AppDeployment>;

/**
 * The dependant first records whom it needs, then writes its name into each of them. That write answers with the
 * dependency as it then was: either it was not yet deleted, and its teardown will find the name, or the dependant
 * learns that it came too late. Resolves to whether all are still Ready.
 */
export async function claim(owner: AppOwner, dependencies: Dependency[]): Promise<boolean> {
  if (dependencies.length === 0) return true;
  const { status, ref } = owner;
  const recorded = status.dependencies ?? [];
  status.dependencies = [...new Set([...recorded, ...dependencies.map(({ name }) => name)])].sort();
  await owner.save();
  const claimed = await Promise.all(
    dependencies.map(async ({ name, object }) => {
      // A claim that was left from before counted for nothing until the save above, so it is made again.
      if (!object || (hasClaim(object, ref.name) && recorded.includes(name))) return true;
      const after = await setClaim(owner, name, true);
      return after !== undefined && isReady(after);
    }),
  );
  return claimed.every(Boolean);
}

/** Saves the draft through `save`, without its other dependencies, and only then withdraws the claims on those. */
export async function keepClaims<R>(owner: AppOwner, kept: string[], save: () => Promise<R>): Promise<R> {
  const dropped = (owner.status.dependencies ?? []).filter((name) => !kept.includes(name));
  if (dropped.length > 0) owner.status.dependencies = kept.length > 0 ? kept.toSorted() : undefined;
  const result = await save();
  await Promise.all(dropped.map((name) => setClaim(owner, name, null)));
  return result;
}

function setClaim(owner: AppOwner, name: string, value: true | null): Promise<AppDeployment | undefined> {
  const patch = { status: { dependants: { [owner.ref.name]: value } } };
  return ifFound(owner.records.merge(appDeployments, owner.beside(name), patch, 'status'));
}

/** The first few dependants that have to be torn down before this one. A claim counts only if its maker confirms it. */
export async function findHolders(owner: AppOwner): Promise<string[]> {
  const { kube, ref, status } = owner;
  const candidates = Object.keys(status.dependants ?? {});
  if (status.inherited) {
    // Dependants that were restored or taken over with it may not have made their claims yet.
    const all = await kube.list(appDeployments, { namespace: ref.namespace, cached: true });
    candidates.push(...all.filter((app) => holds(app, ref.name)).map(({ metadata }) => metadata.name));
  }
  const holders: string[] = [];
  for (const name of new Set(candidates.sort())) {
    const dependant = await kube.get(appDeployments, owner.beside(name));
    if (dependant && holds(dependant, ref.name)) holders.push(name);
    if (holders.length > NAMED_AT_MOST) break;
  }
  return holders;
}
