// AppDeployments that something else provisioned: the original operator, or a predecessor that was backed up.
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';

/** The phase that the original operator left, until Windlass has written a status of its own. */
export function originalPhase({ status }: AppDeployment): string | undefined {
  return status?.workflow ? undefined : status?.phase;
}

/** The UID of the first object of this name that ran a Job. */
function provisionerOf({ metadata: { annotations = {}, name } }: AppDeployment): string | undefined {
  const isCopy = (annotations[ANNOTATION.provisionedAs] ?? name) !== name;
  return isCopy ? undefined : annotations[ANNOTATION.provisionedBy] || undefined;
}

/** The annotations to have before the first effect. */
export function provisionMarks(app: AppDeployment): Record<string, string> {
  const { uid, name } = app.metadata;
  return { [ANNOTATION.provisionedBy]: provisionerOf(app) ?? uid, [ANNOTATION.provisionedAs]: name };
}

export function needsAdoption(app: AppDeployment): boolean {
  const { metadata, status } = app;
  if (status?.inherited) return false;
  if ((provisionerOf(app) ?? metadata.uid) !== metadata.uid) return true;
  if (status?.workflow) return false;
  const phase = originalPhase(app);
  if (phase) return ['Deploying', 'Ready', 'Deleting'].includes(phase);
  // A backup of one of the original's objects keeps its finalizer and loses its status.
  return metadata.finalizers?.some((name) => appDeployments.inheritedFinalizers.includes(name)) ?? false;
}
