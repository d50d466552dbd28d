// What it means when the API server refuses a Job or a pod.

export interface Refusal {
  /** `invalid` needs an edit. `blocked` is valid, and lacks something that may come. `unknown` was never judged. */
  verdict: 'invalid' | 'blocked' | 'unknown';
  message: string;
  /** The API server's own answer. */
  error?: unknown;
}

export function worstOf(refusals: (Refusal | undefined)[]): Refusal | undefined {
  return ['invalid', 'unknown', 'blocked'].map((worst) => refusals.find((one) => one?.verdict === worst)).find(Boolean);
}

const MAY_COME =
  /exceeded quota|status unknown for quota|error looking up service account|(serviceaccount|RuntimeClass) ".*" not found|no PriorityClass with name/;
const OUR_RIGHTS = /cannot create resource/;
const TERMINATING = /because it is being terminated/;

export const NAMESPACE_TERMINATING =
  'the namespace is being deleted, so no Job can run in it. Remove by hand whatever was provisioned, ' +
  'then annotate this object with windlass.dev/abandon=true';

/** What a controller's message about a refused pod says is lacking, if that may come. It is the same for each pod. */
export function lackOf(message: string | undefined): string | undefined {
  const isWait = message && (MAY_COME.test(message) || message.includes('failed calling webhook'));
  return isWait ? message.replace(/^.*?(is forbidden|error occurred): /s, '') : undefined;
}

/** `field` is where the JobSpec is in the user's resource. The message is rewritten to point there. */
export function classifyRefusal(error: { code: number; message: string }, kind: string, field: string): Refusal {
  if (TERMINATING.test(error.message)) return { verdict: 'blocked', message: NAMESPACE_TERMINATING };
  const root = kind === 'Pod' ? `${field}.template.spec` : field;
  const cause = error.message
    .replace(/^\S+ in version "\w+" cannot be handled as a \w+: (json: |strict decoding error: )?/, '')
    .replace(/^\S+ "[^"]*" is (invalid|forbidden): /, '')
    .replace(/cannot unmarshal (\S+).* into Go struct field \w*\.(\S+) of type ([^\s,]+)/, describeWrongType)
    .replace(/(^|[\s"[])spec\./g, `$1${root}.`);
  const message = cause.includes(field) ? cause : `${field}: ${cause}`;
  if (error.code === 403 && MAY_COME.test(error.message)) return { verdict: 'blocked', message };
  const judged = [400, 403, 413, 422].includes(error.code) && !OUR_RIGHTS.test(error.message);
  return { verdict: judged ? 'invalid' : 'unknown', message };
}

function describeWrongType(_match: string, given: string, path: string, goType: string): string {
  const wanted = [
    [/^\[\]string$/, 'a list of strings'],
    [/^\[\]/, 'a list'],
    [/^u?int/, 'a whole number'],
    [/^bool$/, 'true or false'],
    [/^string$/, 'a string (put it in quotes)'],
  ] as const;
  const article = /^[aeiou]/.test(given) ? 'an' : 'a';
  return `${path} must be ${wanted.find(([type]) => type.test(goType))?.[1] ?? `of type ${goType}`}, not ${article} ${given}`;
}
