// Notices changes to the data of the objects in spec.rerunOn.
import { randomBytes } from 'node:crypto';
import { digest } from '../../api/digest.js';
import { contentName, ownerMarks } from '../../api/names.js';
import { type ConfigMap, configMaps, type Resource, secrets } from '../../api/objects.js';
import type { SeenSource } from '../../api/safe-changes.js';
import { lastSeen, recordRerun, type RerunSource, rerunSources } from '../../plan/app-deployment/reruns.js';
import { listSome } from '../../plan/problem.js';
import { removeMarked } from '../children.js';
import type { AppOwner } from './neighbours.js';

export async function noticeChangedSources(owner: AppOwner): Promise<void> {
  const { object: app, status } = owner;
  const changed: string[] = [];
  const sources: SeenSource[] = [];
  for (const source of rerunSources(app)) {
    const [before, now] = [lastSeen(app, source), await read(owner, source)];
    if (before && before.digest !== now.digest) changed.push(`${source.kind} ${source.name}`);
    sources.push(now);
  }
  status.rerunOn = sources.length > 0 ? sources : undefined;
  if (changed.length > 0) recordRerun(app, `${listSome(changed)} changed`);
}

/** One that is gone keeps its last digest, so that deleting it and creating it again as it was runs nothing. */
async function read(owner: AppOwner, source: RerunSource): Promise<SeenSource> {
  const before = lastSeen(owner.object, source);
  const resource: Resource<ConfigMap> = source.kind === 'Secret' ? secrets : configMaps;
  const live = await owner.kube.get(resource, owner.beside(source.name));
  const version = live?.metadata.resourceVersion ?? '';
  if (!live || version === before?.version) return { ...source, version, digest: before?.digest };
  const key = source.kind === 'Secret' ? await keyOf(owner) : undefined;
  return { ...source, version, digest: digest([key, live.data, live.binaryData]) };
}

function keyAddress(owner: AppOwner): { namespace?: string; name: string } {
  return owner.beside(contentName(owner.ref, 'rerun-key'));
}

/** Without a key that stays out of status, a reader of the digest could try out passwords against it. */
async function keyOf(owner: AppOwner): Promise<string | undefined> {
  const manifest = {
    metadata: { ...keyAddress(owner), ...ownerMarks(owner.ref) },
    immutable: true,
    data: { key: randomBytes(32).toString('base64') },
  };
  const secret = (await owner.kube.get(secrets, keyAddress(owner))) ?? (await owner.records.create(secrets, manifest));
  owner.status.hasRerunKey = true;
  return secret.data?.key;
}

export async function removeRerunKey(owner: AppOwner): Promise<void> {
  const mayExist = owner.status.hasRerunKey ?? owner.object.spec.rerunOn;
  if (mayExist) await removeMarked(owner, secrets, keyAddress(owner));
}
