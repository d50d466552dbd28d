// Renders a template with the ytt program on PATH.
import { execFile, type ExecFileException } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { digest } from '../../api/digest.js';
import { excerpt } from '../../api/text.js';
import { Problem } from '../../plan/problem.js';
import { type Context, wholeContext } from '../../plan/stamping/context.js';
import { checkSize, LIMIT } from '../../plan/stamping/limits.js';
import { FairQueue } from '../../platform/concurrency.js';
import { messageOf } from '../../platform/errors.js';
import { Recent } from '../../platform/recent.js';
import { StepFault } from './fault.js';

const TIME_LIMIT_MS = 4000;
/** Linux allows one argument no more. */
const ARGUMENT_BYTES = 128 * 1024 - 1;

const results = new Recent<unknown>(60_000);

/** No more at once than there are cores, or a burst would make them all miss the time limit. */
const processes = new FairQueue({ total: availableParallelism(), perNamespace: availableParallelism() });

/** With `isConfidential`, what ytt says about a failure is left out, since it may quote its input. */
export function renderYtt(
  program: string,
  context: Context,
  isConfidential: boolean,
  namespace = '',
): Promise<unknown> {
  const { values, omitted } = wholeContext(context);
  const args = Object.entries(values).flatMap(([key, value]) => {
    checkSize(value);
    const argument = `${key}=${JSON.stringify(value)}`;
    if (Buffer.byteLength(argument) > ARGUMENT_BYTES)
      throw new Problem(`data.values.${key} is larger than the limit of 128 KiB`);
    return ['--data-value-yaml', argument];
  });
  const explain = (said: string): string =>
    isConfidential ? 'its message may quote a Secret' : [excerpt(said.trim(), 1000), ...omitted].join('. Left out: ');
  return results.get(digest([program, args], 64), async () =>
    parse(await processes.run(namespace, () => run(program, args, explain)), explain),
  );
}

function run(program: string, args: string[], explain: (said: string) => string): Promise<string> {
  // The worker's environment may hold credentials.
  const options = {
    env: { PATH: process.env.PATH },
    timeout: TIME_LIMIT_MS,
    killSignal: 'SIGKILL',
    maxBuffer: LIMIT.size,
  } as const;
  return new Promise((resolve, reject) => {
    const child = execFile('ytt', ['-f', '-', ...args], options, (error, stdout, stderr) =>
      error ? reject(failureOf(error, explain(stderr))) : resolve(stdout),
    );
    child.stdin?.on('error', () => undefined).end(program);
  });
}

function failureOf({ code, killed, signal }: ExecFileException, said: string): Error {
  const mayPass = (message: string): Error => new StepFault('TemplateStampFailure', message, true);
  if (code === 'ENOENT') return mayPass("its template has spec.ytt, and there is no ytt program on the worker's PATH");
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return new Problem('ytt printed more than the limit of 1 MiB');
  if (killed) return mayPass(`ytt ran for longer than the limit of ${TIME_LIMIT_MS / 1000} s`);
  return typeof code === 'number'
    ? new Problem(`ytt failed: ${said}`)
    : mayPass(`ytt could not run: ${code ?? signal}`);
}

async function parse(printed: string, explain: (said: string) => string): Promise<unknown> {
  const { parseDocuments } = await import('../../platform/documents.js');
  let objects: unknown[];
  try {
    objects = parseDocuments(printed, 'output').map(({ value }) => value);
  } catch (error) {
    throw new Problem(`ytt did not print YAML that can be read: ${explain(messageOf(error))}`);
  }
  if (objects.length !== 1) throw new Problem(`ytt must print one object, and printed ${objects.length}`);
  checkSize(objects[0]);
  return objects[0];
}
