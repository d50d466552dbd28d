// Outputs: from termination messages to status, and from status to environment variables.
import { isLosslessNumber, parse } from 'lossless-json';
import type { AppDeploymentStatus } from '../../api/app-deployment.js';
import { canonicalJson } from '../../api/digest.js';
import type { ContainerStatus, EnvVar, Pod } from '../../api/objects.js';
import { initContainers, mainContainers, workContainers } from '../jobs/containers.js';
import { literalEnv } from '../jobs/manifest.js';
import { allContainers, inOrder } from '../jobs/pods.js';
import { attempt, Problem } from '../problem.js';

export type Outputs = Record<string, unknown>;

export interface Sorted {
  plain: Outputs;
  secret: Map<string, string>;
}

/** What an AppDeployment hands on: plain values, and where the secret ones are. */
export type Published = Pick<AppDeploymentStatus, 'outputs' | 'secretOutputs'>;

/** What the dependencies hand on, by entry. Those with no outputs are left out, so adding one runs nothing. */
export type Inputs = Record<string, Published>;

/** A kubelet reads this much from the end of a termination message. */
const MESSAGE_BYTES = 4096;
/** It shares this out among all of a pod's containers, and keeps as much of each message's beginning. */
const POD_MESSAGE_BYTES = 12 * 1024;
const MAX_NESTING = 32;

export function outputText(value: unknown): string {
  return typeof value === 'string' ? value : canonicalJson(value);
}

export function envName(...parts: string[]): string {
  return parts
    .join('_')
    .toUpperCase()
    .replace(/[^A-Z0-9_]/g, '_');
}

/**
 * The outputs of the containers that do a pod's work, or undefined if none wrote a JSON object. A container replaces
 * what the init containers before it gave for the same variable. No error here quotes a value: it might be a secret.
 */
export function outputsOf(pod: Pod, { skipUnreadable = false } = {}): Outputs | undefined {
  const read = <R>(work: () => R): R | undefined => {
    const result = skipUnreadable ? attempt(work) : work();
    return result instanceof Problem ? undefined : result;
  };
  const stages = [...initContainers(pod).map((container) => [container]), mainContainers(pod)];
  const reported = stages.map((stage) => stage.map((container) => read(() => parseMessage(pod, container))));
  if (!reported.flat().some(Boolean)) return undefined;
  const entries = reported.flatMap((messages) => read(() => checkedEntries(messages)) ?? []);
  return Object.fromEntries(new Map(entries.map((entry) => [envName(entry[0]), entry])).values());
}

/** The outputs of containers that ran side by side. */
function checkedEntries(messages: (Outputs | undefined)[]): [string, unknown][] {
  const entries = messages.flatMap((outputs) => Object.entries(outputs ?? {}));
  const seen = new Map<string, string>();
  for (const [key, value] of entries) {
    if (key === '') throw new Problem('an output has an empty name');
    if (outputText(value).includes('\0')) throw new Problem(`output "${key}" holds a NUL, which no variable can carry`);
    const other = seen.get(envName(key));
    if (other !== undefined) throw new Problem(`outputs "${other}" and "${key}" collide: both become ${envName(key)}`);
    seen.set(envName(key), key);
  }
  return entries;
}

function parseMessage(pod: Pod, { name, state }: ContainerStatus): Outputs | undefined {
  const { message = '', exitCode } = state?.terminated ?? {};
  if (exitCode !== 0 && fallsBackToLog(pod, name)) return undefined;

  const text = message.trim();
  const count = allContainers(pod).length + (pod.status?.ephemeralContainerStatuses?.length ?? 0);
  const limit = Math.min(MESSAGE_BYTES, Math.floor(POD_MESSAGE_BYTES / count));
  const isFull = new TextEncoder().encode(message).length >= limit;
  // With its end cut off too, nothing tells outputs from any other text.
  const mayBeCutOutputs = isFull && (limit < MESSAGE_BYTES || text.endsWith('}'));
  if (!text.startsWith('{') && !mayBeCutOutputs) return undefined;
  const where = `the termination message of container ${name}`;
  const outputs = text.startsWith('{') && parseObject(text, where);
  if (outputs) return outputs;
  const share = limit < MESSAGE_BYTES ? `, which is all that each of the pod's ${count} containers gets` : '';
  throw new Problem(`${where} is not complete JSON: it is malformed, or was cut off at ${limit} bytes${share}`);
}

/** Undefined if the text is not JSON. */
function parseObject(text: string, where: string): Outputs | undefined {
  const onDuplicateKey = ({ key }: { key: string }): never => {
    throw new Problem(`${where} gives "${key}" twice`);
  };
  try {
    return plainValue(parse(text, null, { onDuplicateKey }), 0) as Outputs;
  } catch (error) {
    if (error instanceof Problem) throw error;
    return undefined;
  }
}

/** For outputs that do not come from a pod. They have to meet the same rules, since a Job may be given them. */
export function parseOutputs(text: string, where: string): Outputs {
  const outputs = parseObject(text, where);
  if (!outputs) throw new Problem(`${where} is not JSON`);
  return Object.fromEntries(checkedEntries([outputs]));
}

/** Windlass turns this policy off, but a webhook or another operator may set it. */
function fallsBackToLog({ spec }: Pod, name: string): boolean {
  return [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])].some(
    (container) => container.name === name && container.terminationMessagePolicy === 'FallbackToLogsOnError',
  );
}

/** A number that would not read back as it was written, such as 1.10 or a 20-digit ID, becomes its text. */
function plainValue(value: unknown, depth: number): unknown {
  if (depth > MAX_NESTING) throw new Problem(`outputs are nested more than ${MAX_NESTING} deep`);
  if (isLosslessNumber(value)) return String(Number(value.value)) === value.value ? Number(value.value) : value.value;
  if (Array.isArray(value)) return value.map((item) => plainValue(item, depth + 1));
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plainValue(item, depth + 1)]));
}

/** `PASSWORD` in the outputs is secret if `password` is: they are the same variable. */
export function splitSecrets(outputs: Outputs, secretKeys: string[]): Sorted {
  const secretNames = new Map(secretKeys.map((key) => [envName(key), key]));
  const secret = new Map<string, string>();
  const plain = Object.entries(outputs).filter(([key, value]) => {
    const declared = secretNames.get(envName(key));
    if (declared !== undefined) secret.set(declared, outputText(value));
    return declared === undefined;
  });
  return { plain: Object.fromEntries(plain), secret };
}

/** Every value that any container gave for these keys, also one that a later container has replaced. */
export function reportedValues(pods: Pod[], keys: string[]): string[] {
  const messages = pods.flatMap((pod) => workContainers(pod).map((one) => attempt(() => parseMessage(pod, one))));
  return messages.flatMap((outputs) =>
    outputs && !(outputs instanceof Problem) ? [...splitSecrets(outputs, keys).secret.values()] : [],
  );
}

export function missingSecret(outputs: Outputs, secretKeys: string[]): string | undefined {
  const names = Object.keys(outputs).map((key) => envName(key));
  return secretKeys.find((key) => !names.includes(envName(key)));
}

/** Whatever can be read from pods that did not end well. */
export function salvage(pods: Pod[], secretKeys: string[]): Sorted[] {
  return inOrder(pods).flatMap((pod) => {
    const outputs = outputsOf(pod, { skipUnreadable: true });
    return outputs ? [salvageOutputs(outputs, secretKeys)] : [];
  });
}

/** Where a secret key is missing, any value may be that secret. */
export function salvageOutputs(outputs: Outputs, secretKeys: string[]): Sorted {
  const everyKey = Object.keys(outputs).map((key) => envName(key));
  return splitSecrets(outputs, missingSecret(outputs, secretKeys) ? everyKey : secretKeys);
}

/** Of two keys that are one variable, the later wins. */
export function mergeOutputs(parts: Sorted[]): Sorted {
  const latest = new Map<string, { key: string; value: unknown; isSecret: boolean }>();
  for (const { plain, secret } of parts) {
    for (const [key, value] of Object.entries(plain)) latest.set(envName(key), { key, value, isSecret: false });
    for (const [key, value] of secret) latest.set(envName(key), { key, value, isSecret: true });
  }
  const all = [...latest.values()];
  return {
    plain: Object.fromEntries(all.filter(({ isSecret }) => !isSecret).map(({ key, value }) => [key, value])),
    secret: new Map(all.filter(({ isSecret }) => isSecret).map(({ key, value }) => [key, outputText(value)])),
  };
}

/** One variable per output of each source, named `<prefix>_<KEY>`. */
export function outputEnv(sources: { prefix: string; from: string; published: Published }[]): EnvVar[] {
  const origins = new Map<string, string>();
  return sources.flatMap(({ prefix, from, published: { outputs = {}, secretOutputs } }) => {
    const nameOf = (key: string): string => {
      const name = envName(prefix, key);
      const origin = `"${key}" of ${from}`;
      if (origins.has(name))
        throw new Problem(`outputs ${origins.get(name)} and ${origin} collide: both become ${name}`);
      origins.set(name, origin);
      return name;
    };
    return [
      ...Object.entries(outputs).map(([key, value]) => literalEnv(nameOf(key), outputText(value))),
      ...(secretOutputs?.keys ?? []).map((key) => ({
        name: nameOf(key),
        valueFrom: { secretKeyRef: { name: secretOutputs?.secretName, key } },
      })),
    ];
  });
}
