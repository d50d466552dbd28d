// Applying a spec: the App's own for a create or an update, and the last good one for a rollback or a refresh.
import type { AppDocument, AppRevision, AppStatus, InstalledPackage, Pin } from '../../api/app.js';
import { listConsumers, readLinks } from '../../apps/links.js';
import { linksTo } from '../../plan/app/links.js';
import { holdsData } from '../../plan/app/objects.js';
import { documentOf, inputOf, pinnedServices, type Service } from '../../plan/app/spec.js';
import { Problem } from '../../plan/problem.js';
import * as host from '../../provisioners/host/index.js';
import { loadRevision, saveRevision } from '../revisions.js';
import type { Invocation, Provisioning } from './provision.js';
import { removeObjects, removeServices } from './remove.js';

type Part = { service: Service; package: host.Package };

/** Resolves to the change of status that records its success. */
export async function applySpec(run: Provisioning, step: string): Promise<() => void> {
  const { lock, stepId } = run;
  const { owner } = lock;
  const { kube, object, status } = owner;
  const isRerun = step === 'rollback' || step === 'refresh';
  const good = await lock.retry(() => loadRevision<AppRevision>(owner, status.lastGoodRevision));
  const app = isRerun ? lastGoodSpec(run, good) : documentOf(object);
  const parts = await obtainAll(run, app, good?.packages ?? []);
  const incoming = linksTo(object, await lock.retry(() => listConsumers(kube, object)));
  const links = await lock.retry(() => readLinks(kube, incoming, run.redactor, (message) => run.warn(message)));

  const installed = (part: Part): InstalledPackage | undefined =>
    status.packages?.find(({ service, name }) => service === part.service.service && name === part.package.pin.name);
  const invocationOf = (part: Part): Invocation => ({
    ...part,
    app,
    action: installed(part)?.created || good?.packages.length === 0 ? 'update' : 'create',
    links: part.service.index === undefined ? links : [],
    isRerun,
    mayDeleteData: false,
  });
  const pending = parts.filter((part) => installed(part)?.finished !== stepId);
  // Another package under the same name is no upgrade. The one that installed removes, and the new one creates.
  const isReplaced = ({ service }: InstalledPackage): boolean =>
    parts.some((part) => part.service.service === service && !installed(part));
  const replaces = status.packages?.some(isReplaced);
  // All are validated before any has an effect. Otherwise the first would be, in the process that applies.
  for (const part of isRerun ? [] : pending.slice(replaces ? 0 : 1)) await run.run(invocationOf(part));

  const content: AppRevision = { app, packages: parts.map((part) => part.package.pin) };
  // With none pending, another spec may have begun since an earlier attempt applied all of this one.
  if (!isRerun && (replaces || pending.length === 0)) {
    const revision = await lock.change(() => saveRevision(owner, content));
    await lock.record(() => (status.revision = revision));
  }
  await removeServices(run, isReplaced);
  for (const part of pending) {
    await run.run({ ...invocationOf(part), beforeApply: () => begin(run, content, part.package.pin, isRerun) });
    await lock.record(() => {
      Object.assign(installed(part) ?? {}, { created: true, finished: stepId });
      status.warnings = [...run.warnings];
      if (part.service.index === undefined) status.linkedBy = incoming;
    });
  }
  const names = parts.map(({ service }) => service.service);
  await removeServices(run, ({ service }) => !names.includes(service));
  // Before the Secrets of earlier links go, which their targets may still read.
  await lock.record(() => Object.assign(status, linksOf(run)));
  await removeObjects(run, (entry) => entry.step !== stepId && !holdsData(run.address.name, entry));

  return () => {
    status.packages?.sort((a, b) => names.indexOf(a.service) - names.indexOf(b.service));
    if (isRerun) status.revision = status.lastGoodRevision;
    else Object.assign(status, { lastGoodRevision: status.revision, appliedInput: inputOf(object) });
    if (step === 'rollback' && status.failure) status.failure.undo = 'It was rolled back to the last good spec';
  };
}

function lastGoodSpec({ lock: { owner } }: Provisioning, good: AppRevision | undefined): AppDocument {
  if (good) return good.app;
  if (owner.status.appliedInput === inputOf(owner.object)) return documentOf(owner.object);
  throw new Problem(`The last good spec, ControllerRevision ${owner.status.lastGoodRevision}, is gone. Edit the App`);
}

async function obtainAll(run: Provisioning, app: AppDocument, goodPins: Pin[]): Promise<Part[]> {
  const finished = run.lock.owner.status.packages?.filter((one) => one.finished === run.stepId) ?? [];
  const parts: Part[] = [];
  for (const service of pinnedServices(host.withoutUnset(app), [...finished, ...goodPins])) {
    parts.push({ service, package: await run.obtain(service) });
  }
  return parts;
}

/** From here on, this provisioner is owed a removal, and this spec an undo if it fails. */
async function begin({ lock }: Provisioning, content: AppRevision, pin: Pin, isRerun: boolean): Promise<void> {
  const { owner } = lock;
  const { status } = owner;
  const revision = await lock.change(() => saveRevision(owner, content));
  await lock.record(() => {
    const packages = (status.packages ??= []);
    const index = packages.findIndex(({ service }) => service === pin.service);
    const own = packages.findIndex(({ service }) => service === owner.ref.name);
    const entry = { ...pin, revision, created: packages[index]?.created };
    if (index >= 0) packages[index] = entry;
    else packages.splice(own >= 0 ? own : packages.length, 0, entry);
    // The last good spec has a new name once a bundled package has a new version. A rollback is half done until it ends.
    if (isRerun) status.lastGoodRevision = revision;
    if (status.work?.step !== 'rollback') status.revision = revision;
  });
}

function linksOf({ lock, stepId }: Provisioning): Pick<AppStatus, 'links' | 'linking'> {
  const entries = lock.owner.status.inventory ?? [];
  const links = entries.flatMap(({ linkTo, step }) => (linkTo && step === stepId ? [linkTo] : []));
  return { links, linking: links.length > 0 };
}
