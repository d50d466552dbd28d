// Writes the status and the finalizer of each SystemDeployment.
import { hasFinalizer } from '../../api/finalizers.js';
import { isDeleted } from '../../api/requests.js';
import { systems } from '../../api/system.js';
import { type SystemDeployment, systemDeployments } from '../../api/system-deployment.js';
import { lastRetry } from '../../plan/system/changes.js';
import { isShown, type VersionView } from '../../plan/system/version-reports.js';
import { ifFound } from '../../platform/kube/errors.js';
import { Owner, type ControllerContext } from '../owner.js';

/** A version has its System's workflows. */
const VERSION_KIND = { ...systems, ...systemDeployments, status: systems.status, object: undefined };

export function versionOwner(context: ControllerContext, version: SystemDeployment): Owner<SystemDeployment> {
  return new Owner<SystemDeployment>(VERSION_KIND, version, context);
}

/** Oldest first, since what a version says of its apps follows from the one before it. */
export async function showVersions(context: ControllerContext, views: VersionView[]): Promise<void> {
  for (const view of views) if (!isShown(view)) await ifFound(show(context, view));
}

async function show(context: ControllerContext, { version, report, fields, held }: VersionView): Promise<void> {
  const owner = versionOwner(context, version);
  if (held) await owner.guard();
  else if (hasFinalizer(version)) await owner.removeFinalizers();
  if (isDeleted(version) && !held) return;
  Object.assign(owner.status, fields, { handledRetry: lastRetry(version) });
  await owner.report(report);
}
