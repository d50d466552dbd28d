// Outputs: from termination messages to status, and from status to environment variables.
import { isLosslessNumber, parse } from 'lossless-json';
import type { AppDeploymentStatus } from '../../api/app-deployment.js';
import { canonicalJson } from '../../api/digest.js';
import type { EnvVar, Pod } from '../../api/objects.js';
import { literalEnv } from '../jobs/manifest.js';
import { declaredContainers } from '../jobs/pods.js';
import { Problem } from '../problem.js';

export type Outputs = Record<string, unknown>;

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

/** The outputs of all of a pod's declared containers. No message here quotes a value: it might be a secret. */
export function outputsOf(pod: Pod): Outputs {
  const entries = declaredContainers(pod).flatMap(({ name, state }) =>
    Object.entries(parseMessage(state?.terminated?.message ?? '', name)),
  );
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

function parseMessage(message: string, container: string): Outputs {
  const text = message.trim();
  const where = `the termination message of container ${container}`;
  const beheaded = text.endsWith('}') && new TextEncoder().encode(message).length >= MESSAGE_BYTES;
  if (!text.startsWith('{') && !beheaded) return {};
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
export function splitSecrets(outputs: Outputs, secretKeys: string[]): { plain: Outputs; secret: Map<string, string> } {
  const secretNames = new Map(secretKeys.map((key) => [envName(key), key]));
  const secret = new Map<string, string>();
  const plain = Object.entries(outputs).filter(([key, value]) => {
    const declared = secretNames.get(envName(key));
    if (declared !== undefined) secret.set(declared, outputText(value));
    return declared === undefined;
  });
  return { plain: Object.fromEntries(plain), secret };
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
