// Runs a method of an installed App's provisioner, as that App.
import PQueue from 'p-queue';
import { type App, type AppAddress, type AppRevision, apps } from '../api/app.js';
import { describeAddress } from '../api/app-names.js';
import { controllerRevisions } from '../api/objects.js';
import { isDeleted } from '../api/requests.js';
import { addressOf, admits } from '../plan/app/links.js';
import { documentOf, isUnmanaged, pinnedServices } from '../plan/app/spec.js';
import { contentOf } from '../plan/revisions.js';
import { messageOf } from '../platform/errors.js';
import type { Kube } from '../platform/kube/client.js';
import { isTransient } from '../platform/kube/errors.js';
import * as host from '../provisioners/host/index.js';
import { impersonate, ensureAccount, hasAccount, issueCredentials } from './account.js';
import { readAnswers } from './answers.js';
import { readLinks } from './links.js';
import { readerFor } from './reader.js';
import { newSession, Redactor, type Session, Unavailable } from './session.js';

export interface CallOptions extends Pick<Session, 'kube' | 'settings'> {
  target: App;
  task: Exclude<host.Task, { action: unknown }>;
  /** By default the App's own provisioner. */
  service?: string;
  /** The provisioner that calls, if it is not a person. */
  caller?: Session;
  signal?: AbortSignal;
}

const CALL_LIMIT_MS = 60_000;
const DEEPEST_CALL = 3;

/** Serves a provisioner's reads, and its calls to other Apps. */
export function managerFor(session: Session): host.Manager {
  // One at a time, since each is a process.
  const calls = new PQueue({ concurrency: 1 });
  const call: host.Manager['call'] = async (given, method, args) => {
    const target = await findTarget(session, given);
    if (!target) throw new Error(describeAbsence(session, fullAddress(session, given)));
    return callFrom(session, target, { to: 'call', method, args });
  };
  return { ...readerFor(session), call: (...args) => calls.add(() => call(...args)) };
}

export function fullAddress({ address }: Session, given: host.AppAddress): AppAddress {
  if (typeof given?.name !== 'string') throw new host.Refusal('The target of a call or a link needs a name');
  return { namespace: given.namespace ?? address.namespace, name: given.name };
}

/** An App that is closed to the caller is as good as absent, so that nothing is learnt of another namespace. */
export async function findTarget(session: Session, given: host.AppAddress): Promise<App | undefined> {
  const target = await session.retry(() => session.kube.get(apps, fullAddress(session, given)));
  return target && admits(target, session.address.namespace) && !isDeleted(target) ? target : undefined;
}

export function describeAbsence(session: Session, address: AppAddress): string {
  const { namespace } = session.address;
  const closed = address.namespace === namespace ? '' : ` whose spec.allowCallsFrom has ${namespace}`;
  return `There is no App ${describeAddress(address)}${closed}`;
}

export function callFrom(caller: Session, target: App, task: CallOptions['task']): Promise<unknown> {
  const { kube, settings, ended: signal } = caller;
  return caller.retry(() => callApp({ kube, settings, target, task, caller, signal }));
}

/** The package and the spec that are in effect, whatever the spec has been edited to since. */
async function installedProvisioner(
  options: CallOptions,
): Promise<{ app: host.AppDocument; package: host.Package; serviceIndex?: number }> {
  const { kube, settings, target, service, signal } = options;
  const { namespace, name } = addressOf(target);
  const title = `The App ${namespace}/${name}`;
  if (isUnmanaged(target)) throw new host.Refusal(`${title} has no provisioner`);
  const { lastGoodRevision, failure } = target.status ?? {};
  if (!lastGoodRevision) {
    const state = failure ? 'has failed to install' : 'is not installed yet';
    throw new Unavailable('WaitingForDependencies', `${title} ${state}`, { namespace, name });
  }
  const stored = await kube.get(controllerRevisions, { namespace, name: lastGoodRevision });
  const revision = contentOf<AppRevision>({ kind: apps.kind, namespace, name }, stored);
  const app = host.withoutUnset(revision?.app ?? documentOf(target));
  const all = pinnedServices(app, revision?.packages ?? target.status?.packages);
  const wanted = all.find((one) => one.service === (service ?? name));
  if (!wanted) throw new host.Refusal(`${title} has no service ${service}`);
  return {
    app,
    serviceIndex: wanted.index,
    package: await host.obtainPackage({ ...wanted, namespace }, settings, signal),
  };
}

/** Apps that each need the next to be installed first would wait for ever. */
async function refuseCycle(kube: Kube, caller: AppAddress, target: App): Promise<void> {
  const chain = [describeAddress(caller)];
  for (let app: App | undefined = target; app && !app.status?.lastGoodRevision;) {
    const name = describeAddress(addressOf(app));
    if (name === chain[0]) {
      throw new host.Refusal(
        `${chain.join(' and ')} wait for each other. Install one without its link, and add that later`,
      );
    }
    if (chain.includes(name)) return;
    chain.push(name);
    const next: AppAddress | undefined = app.status?.work?.waitsOn;
    app = next && (await kube.get(apps, next));
  }
}

export async function callApp(options: CallOptions): Promise<unknown> {
  const { kube, settings, target, task, signal } = options;
  const { address: caller, depth = 0 } = options.caller ?? {};
  if (depth >= DEEPEST_CALL) throw new host.Refusal(`Calls between Apps go at most ${DEEPEST_CALL} deep`);
  const address = addressOf(target);
  if (caller) await refuseCycle(kube, caller, target);
  const { app, serviceIndex, package: found } = await installedProvisioner(options);
  if (!(await hasAccount(kube, address))) await ensureAccount(kube, address);
  const account = impersonate(kube, address);
  const redactor = new Redactor();
  const [secrets, links, credentials] = await Promise.all([
    readAnswers(account, app),
    readLinks(kube, serviceIndex === undefined ? (target.status?.linkedBy ?? []) : [], redactor),
    issueCredentials(kube, address, CALL_LIMIT_MS),
  ]);
  redactor.add([...Object.values(secrets), credentials.token]);
  try {
    const result = await host.runPackage(found, {
      context: { app, serviceIndex, secrets, links, caller, credentials },
      task,
      manager: (ended) => managerFor(newSession({ kube, account, settings, app, redactor, ended, depth: depth + 1 })),
      timeoutMs: CALL_LIMIT_MS,
      memoryMib: settings.provisionerMemory,
      signal,
    });
    options.caller?.redactor.add(redactor.foundIn(result));
    return result;
  } catch (error) {
    if (signal?.aborted || isTransient(error) || error instanceof Unavailable) throw error;
    const what = task.to === 'call' ? `failed in ${task.method}` : 'refuses the link';
    const message = `The App ${describeAddress(address)} ${what}: ${redactor.hide(messageOf(error))}`;
    throw isRefusal(error, task) ? new host.Refusal(message) : new Error(message);
  }
}

/** Whatever `linkValidate` throws refuses the link, and another attempt would not help. */
function isRefusal(error: unknown, task: CallOptions['task']): boolean {
  const how = error instanceof host.ProvisionerError ? error.how : undefined;
  return error instanceof host.Refusal || how === 'refused' || (how === 'threw' && task.to === 'offerLink');
}
