// AppDeployments that something else provisioned: the original operator, or a predecessor that was backed up.
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { hasInheritedFinalizer } from '../../api/finalizers.js';
import type { Managed } from '../../api/kind.js';
import { isRestored } from '../restore.js';

/** The phase that the original operator left, until Windlass has written a status of its own. */
export function originalPhase({ status }: Managed): string | undefined {
  return status?.workflow ? undefined : status?.phase;
}

export function needsAdoption(app: AppDeployment): boolean {
  const { status } = app;
  if (status?.inherited) return false;
  if (isRestored(app)) return true;
  if (status?.workflow) return false;
  const phase = originalPhase(app);
  if (phase) return ['Deploying', 'Ready', 'Deleting'].includes(phase);
  return hasInheritedFinalizer(appDeployments, app);
}
