// What the manager's process and a package's own test do alike.
import { randomInt } from 'node:crypto';
import type { ProvisionerBase, ProvisionerClass } from './base.js';
import { Refusal } from './refusal.js';
import type { Link, SecretOptions } from './types.js';

type Instance = ProvisionerBase<object>;

const LETTERS_AND_DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const LONGEST_SECRET = 4096;

export function randomSecret({ length = 32, alphabet = LETTERS_AND_DIGITS }: SecretOptions): string {
  const characters = [...alphabet];
  if (!Number.isInteger(length) || length < 1 || length > LONGEST_SECRET || characters.length < 2) {
    throw new Refusal(`A generated secret needs a length from 1 to ${LONGEST_SECRET}, and two characters to draw on`);
  }
  return Array.from({ length }, () => characters[randomInt(characters.length)]).join('');
}

export async function callDeclared(instance: Instance, method: string, args: unknown[]): Promise<unknown> {
  const { api } = instance.constructor as ProvisionerClass;
  if (!api.includes(method)) {
    throw new Refusal(`${instance.serviceName} declares no method ${method}. It declares: ${api.join(', ') || 'none'}`);
  }
  const path = method.split('.');
  const member = (holder: unknown, key = ''): unknown => (holder as Record<string, unknown> | undefined)?.[key];
  const holder = path.slice(0, -1).reduce<unknown>(member, instance);
  const found = member(holder, path.at(-1));
  if (typeof found !== 'function') throw new Refusal(`${instance.serviceName} declares ${method}, which is no method`);
  return (await found.apply(holder, args)) as unknown;
}

export async function offerLink(instance: Instance, link: Link): Promise<void> {
  if (!instance.linkValidate) throw new Refusal(`${instance.serviceName} accepts no links`);
  await instance.linkValidate(link);
}

/** A copy without the fields whose value is `$unset`. */
export function withoutUnset<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_key, part: unknown) =>
    Array.isArray(part) ? part.filter(() => true) : part === '$unset' ? undefined : part,
  ) as T;
}
