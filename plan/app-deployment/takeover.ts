// AppDeployments that something else provisioned: the original operator, or a predecessor that was backed up.
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { hasFinalizer, hasInheritedFinalizer } from '../../api/finalizers.js';
import type { Managed } from '../../api/kind.js';
import { isDeleted } from '../../api/requests.js';
import { isRestored, provisionMarks } from '../restore.js';

/** The phase that the original operator left, until Windlass has written a status of its own. */
export function originalPhase({ status }: Managed): string | undefined {
  return status?.workflow ? undefined : status?.phase;
}

/** `kubectl replace` removes the finalizer, and the annotations by which a restored copy would be recognised. */
export function hasLostMarks(app: AppDeployment): boolean {
  const { metadata, status } = app;
  if (isDeleted(app) || !(status?.jobCounts ?? status?.inherited)) return false;
  const isMarked = Object.entries(provisionMarks(app)).every(([key, value]) => metadata.annotations?.[key] === value);
  return !isMarked || !hasFinalizer(app);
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
