// A worker may approve AppDeployments, because it passes on an Operation's edits. It must not lend that right to a caller.
import type { AppDeploymentSpec } from '../api/app-deployment.js';
import type { Managed } from '../api/kind.js';
import { ANNOTATION } from '../api/labels.js';
import { APPROVALS } from '../api/safe-changes.js';
import { refuse } from './arguments.js';

const ADVICE = 'needs Kubernetes credentials with the verb approve, so no workflow does it';

function strictness(spec: unknown): number {
  return APPROVALS.indexOf((spec as AppDeploymentSpec | undefined)?.approval ?? 'Never');
}

/** `specAfter` says what the write would leave as the spec. */
export async function requireNoApproval(
  existing: Managed | undefined,
  annotations: Record<string, string>,
  specAfter: () => Promise<unknown>,
): Promise<void> {
  const key = [ANNOTATION.approve, ANNOTATION.approvedBy, ANNOTATION.undo].find(
    (one) => annotations[one] && annotations[one] !== existing?.metadata.annotations?.[one],
  );
  if (key) throw refuse('Refused', `Setting ${key} ${ADVICE}`);
  const before = strictness(existing?.spec);
  if (before > 0 && strictness(await specAfter()) < before)
    throw refuse('Refused', `Weakening spec.approval ${ADVICE}`);
}
