// Which version brought each component, and which last changed each app.
import type { RunningComponent } from '../../api/system.js';
import type { SystemDeployment, SystemDeploymentStatus } from '../../api/system-deployment.js';
import { appDigestsOf, usesOf } from './components.js';
import type { Situation } from './situation.js';

/** The components of the live versions. One keeps the version that brought it for as long as it runs. */
export function runningComponents(situation: Situation): RunningComponent[] {
  const recorded = new Map(situation.system.status?.components?.map((one) => [one.deployment, one]));
  const places = new Map(situation.versions.map(({ spec }, index) => [spec.version, index]));
  const running = new Map<string, RunningComponent>(situation.hasLostVersion ? recorded : []);
  for (const version of situation.live) {
    const own = { version: version.spec.version, since: version.metadata.creationTimestamp ?? '' };
    for (const { name, deployment } of usesOf(version).filter((use) => !running.has(use.deployment))) {
      const before = recorded.get(deployment);
      // Versions of one file are created within a second, and may arrive in any order.
      const cameEarly =
        before?.since === own.since && (places.get(before.version) ?? -1) > (places.get(own.version) ?? 0);
      const stands = before && !cameEarly && situation.named(before.version)?.state !== 'Failed';
      running.set(deployment, stands ? before : { name, ...own, deployment });
    }
  }
  return [...running.values()].sort((a, b) => (a.deployment < b.deployment ? -1 : 1));
}

export type Lineage = Pick<SystemDeploymentStatus, 'deployed' | 'reused' | 'apps' | 'comparedWith'>;

/** For each version. One that no longer runs keeps what its status says. */
export function lineages(situation: Situation): Map<SystemDeployment, Lineage> {
  const bringers = new Map(situation.system.status?.components?.map((one) => [one.deployment, one]));
  const live = new Set(situation.live);
  const result = new Map<SystemDeployment, Lineage>();
  let previous: SystemDeployment | undefined;
  for (const version of situation.versions) {
    const { deployed, reused, apps, comparedWith } = version.status ?? {};
    const lineage: Lineage = { deployed, reused, apps, comparedWith };
    if (live.has(version)) Object.assign(lineage, splitComponents(version, bringers));
    const state = situation.recordOf(version)?.state;
    if (state === 'Failed') Object.assign(lineage, { deployed: undefined, reused: undefined, apps: undefined });
    else if (state) {
      const hasLostBasis = comparedWith !== undefined && !situation.versionOf({ uid: comparedWith });
      if (!apps || (live.has(version) && !hasLostBasis)) {
        lineage.apps = appVersions(version, previous, previous && result.get(previous)?.apps);
        lineage.comparedWith = previous?.metadata.uid;
      }
      previous = version;
    }
    result.set(version, lineage);
  }
  return result;
}

/** Where its apps use two variants of one name, the name is in both lists only if just one of them is new. */
function splitComponents(version: SystemDeployment, bringers: Map<string, RunningComponent>): Lineage {
  const names = { deployed: new Set<string>(), reused: new Set<string>() };
  for (const { name, deployment } of usesOf(version)) {
    const bringer = bringers.get(deployment);
    const isOwn =
      bringer?.version === version.spec.version && bringer.since === (version.metadata.creationTimestamp ?? '');
    names[isOwn ? 'deployed' : 'reused'].add(name);
  }
  return { deployed: [...names.deployed].sort(), reused: [...names.reused].sort() };
}

function appVersions(
  version: SystemDeployment,
  previous: SystemDeployment | undefined,
  inherited: Record<string, string> | undefined,
): Record<string, string> {
  const before = previous && appDigestsOf(previous);
  const entries = [...appDigestsOf(version)].map(([app, digest]): [string, string] => [
    app,
    (before?.get(app) === digest ? inherited?.[app] : undefined) ?? version.spec.version,
  ]);
  return Object.fromEntries(entries);
}
