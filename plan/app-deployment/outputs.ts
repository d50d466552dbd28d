// Outputs: from termination messages to status, and from status to environment variables.
import { isLosslessNumber, parse } from 'lossless-json';
import type { AppDeploymentStatus } from '../../api/app-deployment.js';
import { canonicalJson } from '../../api/digest.js';
import type { EnvVar, Pod } from '../../api/objects.js';
import { literalEnv } from '../jobs/manifest.js';
import { declaredContainers, inOrder } from '../jobs/pods.js';
import { Problem } from '../problem.js';

export type Outputs = Record<string, unknown>;

export interface Sorted {
  plain: Outputs;
  secret: Map<string, string>;
}

/** What an AppDeployment hands on: plain values, and where the secret ones are. */
export type Published = Pick<AppDeploymentStatus, 'outputs' | 'secretOutputs'>;

/** Kubernetes keeps the last 4096 bytes of a termination message, and less with more than three containers. */
const MESSAGE_BYTES = 4096;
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
 * The outputs of all of a pod's declared containers, or undefined if none wrote a JSON object. No error here quotes a
 * value: it might be a secret.
 */
export function outputsOf(pod: Pod): Outputs | undefined {
  const messages = declaredContainers(pod).map(({ name, state }) =>
    parseMessage(state?.terminated?.message ?? '', name),
  );
  if (!messages.some(Boolean)) return undefined;
  const entries = messages.flatMap((outputs) => Object.entries(outputs ?? {}));
  const seen = new Map<string, string>();
  for (const [key, value] of entries) {
    if (key === '') throw new Problem('an output has an empty name');
    if (outputText(value).includes('\0')) throw new Problem(`output "${key}" holds a NUL, which no variable can carry`);
    const other = seen.get(envName(key));
    if (other !== undefined) throw new Problem(`outputs "${other}" and "${key}" collide: both become ${envName(key)}`);
    seen.set(envName(key), key);
  }
  return Object.fromEntries(entries);
}

function parseMessage(message: string, container: string): Outputs | undefined {
  const text = message.trim();
  const where = `the termination message of container ${container}`;
  const beheaded = text.endsWith('}') && new TextEncoder().encode(message).length >= MESSAGE_BYTES;
  if (!text.startsWith('{') && !beheaded) return undefined;
  const onDuplicateKey = ({ key }: { key: string }): never => {
    throw new Problem(`${where} gives "${key}" twice`);
  };
  try {
    return plainValue(parse(text, null, { onDuplicateKey }), 0) as Outputs;
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem(`${where} is not complete JSON: it is malformed, or was cut off at ${MESSAGE_BYTES} bytes`);
  }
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

export function missingSecret(outputs: Outputs, secretKeys: string[]): string | undefined {
  const names = Object.keys(outputs).map((key) => envName(key));
  return secretKeys.find((key) => !names.includes(envName(key)));
}

/** Whatever can be read from pods that did not end well. Where a secret key is missing, any value may be that secret. */
export function salvage(pods: Pod[], secretKeys: string[]): Sorted[] {
  return inOrder(pods).flatMap((pod) => {
    try {
      const outputs = outputsOf(pod);
      if (!outputs) return [];
      const everyKey = Object.keys(outputs).map((key) => envName(key));
      return [splitSecrets(outputs, missingSecret(outputs, secretKeys) ? everyKey : secretKeys)];
    } catch (error) {
      if (error instanceof Problem) return [];
      throw error;
    }
  });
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
