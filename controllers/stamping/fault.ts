// Classifies what can go wrong with one step of a chain. A fault stops only that step, and the others go on.
import type { Reason } from '../../api/conditions.js';
import { isDeletedSinceRead, isDenied, isInvalid, KubeError, withoutPreamble } from '../../platform/kube/errors.js';
import type { Waits } from '../waits.js';

export class StepFault extends Error {
  /** `waits` is set if it can pass by itself. The owner's `Waits` must then have been told of the cause. */
  constructor(
    readonly reason: Reason,
    message: string,
    readonly waits = false,
  ) {
    super(message);
  }
}

/** The API server's refusal as a fault. What holds for every request, or is a race, is left to the workflow's backoff. */
export function refusalOf(waits: Waits, error: unknown, what: string, isConfidential: boolean): StepFault {
  if (!(error instanceof KubeError) || [401, 409, 429].includes(error.code) || isDeletedSinceRead(error)) throw error;
  const { code, message } = error;
  const isFinal = isInvalid(error) && !isDenied(error);
  const namesRight = code === 403 && /is forbidden: User "/.test(message);
  const said =
    isConfidential && !namesRight
      ? `the API server answered ${code}, in words that may quote a Secret`
      : plain(message);
  const reason = code >= 500 && !isFinal ? 'UnknownError' : 'TemplateRejectedByAPIServer';
  if (!isFinal) waits.refused(error);
  return new StepFault(reason, `${what}: ${said}`, !isFinal);
}

/** Without the API server's preamble, and Go's rendering of a value. */
function plain(message: string): string {
  return withoutPreamble(message).replace(/&value\.valueUnstructured\{Value:(.*?)\}$/gm, '$1');
}
