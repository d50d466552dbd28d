// A System's versions against its components.
import { isDeleted, isSuspended } from '../../api/requests.js';
import { type System, systems } from '../../api/system.js';
import { type SystemDeployment, systemDeployments } from '../../api/system-deployment.js';
import type { Found } from '../../inspect/target.js';
import { summaryOf } from '../../plan/kinds.js';
import { usesOf } from '../../plan/system/components.js';
import { Situation } from '../../plan/system/situation.js';
import type { Kube } from '../../platform/kube/client.js';
import type { Cell, Versions } from '../contract.js';
import { HttpError } from '../server/problems.js';
import { may } from './rights.js';

/** Besides these, every version that runs or is released is shown. */
const NEWEST = 6;

/** For a System, and for each of its SystemDeployments. */
export async function versionsOf(kube: Kube, { kind, object, namespace }: Found): Promise<Versions | undefined> {
  if (kind !== systems && kind !== systemDeployments) return undefined;
  const name = kind === systems ? object.metadata.name : (object as SystemDeployment).spec.system;
  const [system, all, mayRelease] = await Promise.all([
    kind === systems ? (object as System) : kube.get(systems, { namespace, name }),
    kube.list(systemDeployments, { namespace }),
    may(kube, 'patch', systems, { namespace, name }),
  ]);
  const own = all.filter(({ spec }) => spec.system === name);
  return system && { ...matrixOf(new Situation(system, own, () => undefined)), mayRelease };
}

function matrixOf(situation: Situation): Omit<Versions, 'mayRelease'> {
  const { system, versions, live } = situation;
  const { namespace, name, uid } = system.metadata;
  const shown = versions.filter((one, index) => index >= versions.length - NEWEST || live.includes(one));
  const bringers = new Map(system.status?.components?.map(({ deployment, version }) => [deployment, version]));
  const users = new Map<string, number>();
  for (const version of live) {
    for (const deployment of new Set(usesOf(version).map((use) => use.deployment))) {
      users.set(deployment, (users.get(deployment) ?? 0) + 1);
    }
  }
  const components = new Map<string, Versions['components'][number]>();
  for (const [column, version] of shown.entries()) {
    for (const { app, name, deployment, component } of usesOf(version)) {
      const row = components.get(`${app} ${name}`) ?? { apps: [app], name, cells: shown.map((): Cell | null => null) };
      const from = live.includes(version) ? bringers.get(deployment) : undefined;
      row.cells[column] = { deployment, image: component.image, from, users: users.get(deployment) ?? 0 };
      components.set(`${app} ${name}`, row);
    }
  }
  return {
    system: { kind: systems.kind, namespace, name, uid },
    suspended: isSuspended(system),
    request: requestOf(system),
    omitted: versions.length - shown.length,
    versions: shown.map((one) => ({
      ...summaryOf(one),
      version: one.spec.version,
      ref: { kind: systemDeployments.kind, namespace, name: one.metadata.name },
      url: one.status?.url,
      released: one.spec.version === system.status?.release,
      requested: one.spec.version === situation.asked,
    })),
    components: merged([...components.values()]).sort((a, b) => a.name.localeCompare(b.name)),
  };
}

function requestOf(system: System): Versions['request'] {
  const { asked } = new Situation(system, [], () => undefined);
  return asked === system.status?.release || isDeleted(system) ? undefined : { version: asked };
}

/** Apps that use a component alike in every version get one row for it. */
function merged(rows: Versions['components']): Versions['components'] {
  const alike = new Map<string, Versions['components'][number]>();
  for (const row of rows) {
    const key = row.cells.map((cell) => cell?.deployment).join();
    alike.set(key, { ...row, apps: [...(alike.get(key)?.apps ?? []), ...row.apps] });
  }
  return [...alike.values()];
}

/** The System's workflow moves the traffic, once the version is Ready and every gateway knows it. */
export async function release(kube: Kube, { namespace, name, uid }: Found, version: string): Promise<void> {
  await kube.merge(systems, { namespace, name }, { metadata: { uid }, spec: { release: version } });
}

/** Puts `spec.release` back to the version that has the traffic. `version` is the request that the user has seen. */
export async function withdrawRelease(kube: Kube, target: Found, version: string | undefined): Promise<void> {
  const system = target.object as System;
  const request = requestOf(system);
  if (!request || request.version !== version)
    throw new HttpError(409, 'That request has been carried out or changed in the meantime.');
  // Only the System as it was read, or a switch that came first would be switched back.
  const { resourceVersion } = system.metadata;
  await kube.merge(systems, target, {
    metadata: { resourceVersion },
    spec: { release: system.status?.release ?? null },
  });
}
