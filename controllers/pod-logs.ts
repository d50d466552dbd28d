// Reads what a container has printed, without the contents of any Secret that its pod was given.
import { errorLine } from '../api/error-line.js';
import { type Pod, pods, secrets } from '../api/objects.js';
import type { LogSource } from '../plan/jobs/failure.js';
import { waitingMessages } from '../plan/jobs/pods.js';
import { secretUses } from '../plan/jobs/secrets.js';
import { KEPT_LOG_BYTES, type LogContent, LogTail, printable } from '../plan/kept-logs.js';
import { redact, redactAssignments } from '../plan/redaction.js';
import { resourcePath } from '../platform/kube/client.js';
import { decodeSecret } from '../platform/kube/secrets.js';
import type { Owner } from './owner.js';

type Reader = Pick<Owner, 'kube' | 'log'>;

/** Secret outputs: the keys under which a Job reports them, and the values that are known. */
export interface KnownSecrets {
  keys: string[];
  values: string[];
}

export interface ContainerOutput {
  /** One line for a message. It is from the termination message if there is one, and otherwise from the log. */
  errorLine: string;
  log: LogContent;
}

const READ_LIMIT_MS = 8000;

export async function readOutput(
  owner: Reader,
  source: LogSource,
  known: KnownSecrets = { keys: [], values: [] },
): Promise<ContainerOutput> {
  const [tail, given] = await Promise.all([readTail(owner, source), readSecretsOf(owner, [source.pod])]);
  const hide = (text: string): string => redactAssignments(redact(text, [...known.values, ...given]), known.keys);
  const message = printable(source.message ?? '').trim();
  // Outputs explain less than the log does, and may be secret.
  const mayBeOutputs = /^\{|\}$/.test(message);
  // A message quotes one line, so the others would be lost with the pod.
  if (!mayBeOutputs && message.includes('\n')) tail.add(`\nThe termination message:\n${message}\n`);
  const hideMessage = mayBeOutputs && known.keys.length > 0;
  const log = tail.read((text) => hide(hideMessage ? text.replaceAll(message, '[redacted]') : text));
  const said = hideMessage ? '' : hide(message);
  return {
    errorLine: errorLine((mayBeOutputs ? '' : said) || log.text.trim() || said),
    log: { ...log, pod: source.pod.metadata.name, container: source.name },
  };
}

/** `limitBytes` is of no use here, because it cuts off the end. */
async function readTail({ kube, log }: Reader, { pod, name, previous }: LogSource): Promise<LogTail> {
  const path = resourcePath(pods, pod.metadata, 'log');
  const query = { container: name, previous, tailLines: KEPT_LOG_BYTES };
  try {
    const tail = new LogTail();
    const signal = AbortSignal.timeout(READ_LIMIT_MS);
    const stream = await kube.transport.stream({ method: 'GET', path, query, signal });
    for await (const text of stream.setEncoding('utf8') as AsyncIterable<string>) tail.add(text);
    return tail;
  } catch (error) {
    // The node may be gone, and the failure must be reported all the same.
    log.debug({ err: error }, 'Log not readable');
    return new LogTail();
  }
}

/** A container runtime that cannot start a container may quote its command or its environment. */
export async function redactObstacle(owner: Reader, obstacle: string, list: Pod[]): Promise<string> {
  const quoted = list.flatMap((pod) =>
    waitingMessages(pod).flatMap((message) => (obstacle.includes(message) ? [{ pod, message }] : [])),
  );
  const given = await readSecretsOf(
    owner,
    quoted.map(({ pod }) => pod),
  );
  return quoted.reduce((text, { message }) => text.replace(message, () => redact(message, given)), obstacle);
}

/** The values that these pods, of one namespace, were given from Secrets. */
export async function readSecretsOf({ kube }: Reader, list: Pod[]): Promise<string[]> {
  const namespace = list[0]?.metadata.namespace;
  const uses = list.flatMap(({ spec }) => secretUses(spec));
  const valuesOf = async (name: string): Promise<string[]> =>
    Object.entries(decodeSecret(await kube.get(secrets, { namespace, name })))
      .filter(([key]) => uses.some((use) => use.name === name && (use.keys.length === 0 || use.keys.includes(key))))
      .map(([, value]) => value);
  return (await Promise.all([...new Set(uses.map(({ name }) => name))].map(valuesOf))).flat();
}
