// Serves the requests of a provisioner's apply phase. Each object is in the saved inventory before it is created.
import { randomBytes } from 'node:crypto';
import type { AppAddress, AppEntry } from '../../api/app.js';
import { describeAddress, generatedSecretName, linkSecretName } from '../../api/app-names.js';
import { ANNOTATION } from '../../api/labels.js';
import { ownerMarks } from '../../api/names.js';
import { type KubeObject, type Resource, secrets } from '../../api/objects.js';
import { callFrom, describeAbsence, findTarget, fullAddress } from '../../apps/calls.js';
import { LINK_KEY, LINK_SECRETS_KEY } from '../../apps/links.js';
import { belongsTo, desiredOf, locate, refuseForeignObject } from '../../apps/manifests.js';
import { asRefusal, readGenerated } from '../../apps/reader.js';
import { type Session, Unavailable } from '../../apps/session.js';
import { isSameApp } from '../../plan/app/links.js';
import { holdsData, isClaim } from '../../plan/app/objects.js';
import { type Desired, entryKey } from '../../plan/inventory.js';
import { Problem } from '../../plan/problem.js';
import { encodeValue } from '../../platform/kube/secrets.js';
import { pause } from '../../platform/time.js';
import * as host from '../../provisioners/host/index.js';
import { applySet, entryFor, type InventoryOwner } from '../apply-set.js';
import { remove } from '../preconditions.js';
import { saltOf } from '../secrets.js';
import type { AppLock } from './lock.js';

/** Status has to stay well below the 1.5 MiB that an object may have. */
const MOST_OBJECTS = 500;

/** For which provisioner a Writer acts, and what that may do. */
export interface WriterOptions {
  service: string;
  stepId: string;
  /** It runs a spec that has run before, so a claim that has grown since must not be shrunk. */
  isRerun: boolean;
  mayDeleteData: boolean;
}

/** The App's status, with the App's own account for its objects. */
export function keeperOf({ owner }: AppLock, account: Session['account']): InventoryOwner {
  const { ref, status } = owner;
  return { kube: account, ref, status, save: () => owner.save(), announce: (...news) => owner.announce(...news) };
}

export class Writer {
  constructor(
    private readonly session: Session,
    private readonly lock: AppLock,
    private readonly options: WriterOptions,
  ) {}

  async apply(manifest: host.Manifest, linkTo?: AppEntry['linkTo']): Promise<host.Manifest> {
    const { session, lock } = this;
    session.redactor.addObject(manifest);
    const desired = await session.retry(() => desiredOf(session, manifest));
    for (;;) {
      const applied = await lock.change(() => this.#applyOnce(desired, linkTo), session.ended);
      if (applied) return applied as object as host.Manifest;
      session.progress(`Waiting for an earlier ${manifest.kind} ${manifest.metadata.name} to be deleted`);
      await pause(250, session.ended);
    }
  }

  async delete(object: host.ObjectName): Promise<void> {
    const { session, lock, options } = this;
    const { resource, at } = await session.retry(() => locate(session, object));
    const key = entryKey({ ...resource, ...at });
    if (holdsData(session.address.name, { ...resource, ...at }) && !options.mayDeleteData) {
      return session.warn(`${key} was not deleted. Data goes only on removal, with deprovision.keep-vol false`);
    }
    await lock.change(async () => {
      const { status } = lock.owner;
      const live = await session.account.get(resource, at);
      if (live && !this.#isOurs(resource, live)) refuseForeignObject(resource, live);
      if (live) await remove(session.account, resource, live);
      status.inventory = status.inventory?.filter((entry) => entryKey(entry) !== key);
    }, session.ended);
  }

  async generatedSecret(key: string, options: host.SecretOptions): Promise<string> {
    if (!/^[-._a-zA-Z0-9]{1,253}$/.test(key)) throw new host.Refusal(`${JSON.stringify(key)} cannot be a Secret's key`);
    const { session, lock } = this;
    const at = { ...session.address, name: generatedSecretName(session.address.name) };
    return lock.change(async () => {
      // Read before the values, so that one which is added in between makes the write below fail.
      const live = await session.account.get(secrets, at);
      const known = (await readGenerated(session)).get(key);
      await this.#record(secrets, at, live);
      if (known !== undefined) return known;
      const value = host.randomSecret(options);
      session.redactor.add([value]);
      const stringData = { [key]: value };
      const { resourceVersion } = live?.metadata ?? {};
      if (live) await session.account.merge(secrets, at, { metadata: { resourceVersion }, stringData });
      else await session.account.create(secrets, { metadata: { ...at, ...ownerMarks(lock.owner.ref) }, stringData });
      return value;
    }, session.ended);
  }

  async link(given: host.AppAddress, data: unknown): Promise<void> {
    const { session, lock } = this;
    const to = fullAddress(session, given);
    if (isSameApp(to, session.address)) throw new host.Refusal('An App cannot link to itself');
    // A link outlasts its target, and is applied again when that is reinstalled.
    const exists = lock.owner.status.links?.some((link) => isSameApp(link, to));
    const target = await findTarget(session, to);
    if (!target && !exists) throw new Unavailable('WaitingForDependencies', describeAbsence(session, to), to);
    if (target && !(exists && (this.options.isRerun || !target.status?.lastGoodRevision))) {
      session.progress(`Offering a link to ${describeAddress(to)}`);
      await callFrom(session, target, { to: 'offerLink', link: { from: session.address, data } });
    }
    const hidden = session.redactor.foundIn(data);
    const encoded = encodeValue(JSON.stringify(data ?? null));
    const revision = await lock.change(() => this.#revisionFor(to, encoded), session.ended);
    const metadata = { name: linkSecretName(session.address.name, revision) };
    const known = hidden.length > 0 && { [LINK_SECRETS_KEY]: encodeValue(JSON.stringify(hidden)) };
    await this.apply(
      { apiVersion: 'v1', kind: 'Secret', metadata, data: { [LINK_KEY]: encoded, ...known } },
      { ...to, revision },
    );
  }

  /** The link's revision that has this data, or a new one. Other data that this step has offered is withdrawn. */
  async #revisionFor(to: AppAddress, encoded: string): Promise<string> {
    let revision: string | undefined;
    for (const entry of this.lock.owner.status.inventory ?? []) {
      if (!entry.linkTo || !isSameApp(entry.linkTo, to)) continue;
      delete entry.step;
      if ((await this.session.account.get(secrets, entry))?.data?.[LINK_KEY] === encoded)
        revision ??= entry.linkTo.revision;
    }
    return revision ?? randomBytes(5).toString('hex');
  }

  /** Undefined while an earlier object of this name is still being deleted. */
  async #applyOnce({ resource, manifest }: Desired, linkTo: AppEntry['linkTo']): Promise<KubeObject | undefined> {
    const { session, lock, options } = this;
    const live = await session.account.get(resource, manifest.metadata);
    if (live?.metadata.deletionTimestamp) return undefined;
    if (live && !this.#isOurs(resource, live)) refuseForeignObject(resource, live);
    const entry = await this.#record(resource, manifest.metadata, live);
    entry.linkTo = linkTo;
    if (live && isClaim(resource) && options.isRerun) return live;
    const desired = { resource, manifest: resource.kind === 'Secret' ? salted(manifest, live) : manifest };
    try {
      return (await applySet(keeperOf(lock, session.account), [desired]))[0];
    } catch (error) {
      throw error instanceof Problem ? new host.Refusal(error.message) : asRefusal(error);
    }
  }

  #entryOf({ kind }: { kind: string }, name: string): AppEntry | undefined {
    return this.lock.owner.status.inventory?.find((entry) => entryKey(entry) === entryKey({ kind, name }));
  }

  #isOurs(resource: Resource<unknown>, live: KubeObject): boolean {
    const { name, uid } = live.metadata;
    return this.#entryOf(resource, name)?.uid === uid || belongsTo(live, this.session.address.name);
  }

  async #record(
    resource: Resource<unknown>,
    at: Desired['manifest']['metadata'],
    live?: KubeObject,
  ): Promise<AppEntry> {
    const { owner } = this.lock;
    const { service, stepId } = this.options;
    const inventory = (owner.status.inventory ??= []);
    let entry = this.#entryOf(resource, at.name);
    if (!entry) {
      if (inventory.length >= MOST_OBJECTS) throw new host.Refusal(`An App has at most ${MOST_OBJECTS} objects`);
      entry = { ...entryFor(resource, at), plural: resource.plural, found: live ? true : undefined };
      inventory.push(entry);
    }
    const isShared = holdsData(owner.ref.name, entry);
    if (entry.step === stepId && entry.service !== service && !isShared) {
      throw new host.Refusal(`${entryKey(entry)} is also applied by the provisioner of ${entry.service}`);
    }
    Object.assign(entry, { service, step: stepId, uid: live?.metadata.uid });
    if (!live || entry.digest === undefined) await owner.save();
    return entry;
  }
}

function salted(manifest: Desired['manifest'], live: KubeObject | undefined): Desired['manifest'] {
  const annotations = { ...manifest.metadata.annotations, [ANNOTATION.salt]: saltOf(live) };
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}
