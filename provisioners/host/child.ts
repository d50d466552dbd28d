// A package's process. It carries out one order, and reaches the cluster by asking its parent.
import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../../platform/errors.js';
import { ProvisionerBase, type ProvisionerClass } from '../../sdk/provisioner/base.js';
import { callDeclared, offerLink, withoutUnset } from '../../sdk/provisioner/invoke.js';
import { Refusal } from '../../sdk/provisioner/refusal.js';
import { CHANNEL_FD, type Inquired, type Manager, type Message, type Invocation, type Reply } from './protocol.js';

class Unloadable extends Error {}

const channel = new Socket({ fd: CHANNEL_FD });
const waiting = new Map<number, (reply: Reply) => void>();
const requestOf = new WeakMap<object, number>();
let requests = 0;

function send(message: Message): void {
  channel.write(`${JSON.stringify(message)}\n`);
}

async function request(method: keyof Manager, args: unknown[]): Promise<unknown> {
  const id = ++requests;
  send({ id, method, args });
  const { value, error } = await new Promise<Reply>((resolve) => waiting.set(id, resolve));
  waiting.delete(id);
  if (!error) return value;
  const thrown = error.refused ? new Refusal(error.message) : new Error(error.message);
  requestOf.set(thrown, id);
  throw thrown;
}

const manager = new Proxy({} as Manager, {
  get:
    (_, method: keyof Manager) =>
    (...args: unknown[]) =>
      request(method, args),
});

async function load(entry: string): Promise<ProvisionerClass> {
  const { Provisioner } = (await import(pathToFileURL(entry).href).catch((error: unknown) => {
    throw new Unloadable(messageOf(error));
  })) as { Provisioner?: ProvisionerClass };
  if (Provisioner?.prototype instanceof ProvisionerBase) return Provisioner;
  throw new Unloadable('it exports no class Provisioner that extends ProvisionerBase of windlass/provisioner');
}

async function carryOut({ entry, context, task }: Invocation): Promise<unknown> {
  const Provisioner = await load(entry);
  const instance = new Provisioner(context, manager);
  if (task.to === 'call') return callDeclared(instance, task.method, task.args);
  if (task.to === 'offerLink') return offerLink(instance, task.link);
  if (task.to === 'inquire') {
    await instance[`${task.action}Inquire`]();
    const inquired: Inquired = { app: withoutUnset(instance.app), secrets: instance.secrets };
    // On an instance of its own, which sees only what the worker will see.
    const saved = { ...context, ...structuredClone(inquired), answers: {}, interactive: false };
    await new Provisioner(saved, manager)[`${task.action}Validate`]();
    return inquired;
  }
  try {
    await instance[`${task.action}Validate`]();
  } catch (error) {
    if (!task.unrefusable) throw error;
  }
  if (task.to === 'validate') return undefined;
  await manager.validated();
  await instance[`${task.action}Apply`]();
  return undefined;
}

function fail(error: unknown): void {
  // The stack is for whoever debugs the package. It is kept with the failure, and stays out of the worker's log.
  console.error(error);
  const how = error instanceof Unloadable ? 'unloadable' : error instanceof Refusal ? 'refused' : 'threw';
  send({ failure: { how, message: messageOf(error), of: requestOf.get(error as object) } });
}

process.on('uncaughtException', fail);
channel.on('error', () => process.exit(1));
createInterface({ input: channel })
  .on('close', () => process.exit(1))
  .on('line', (line) => {
    const message = JSON.parse(line) as Invocation | Reply;
    if ('id' in message) return waiting.get(message.id)?.(message);
    carryOut(message)
      .then((value) => send({ result: { value } }))
      .catch(fail);
  });
