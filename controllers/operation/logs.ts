// An undo deletes an application's AppDeployment or gives it another spec, and either ends its log. So the Operation keeps a copy.
import type { AppDeployment } from '../../api/app-deployment.js';
import type { KeptLog } from '../../api/schema.js';
import { keptLogsOf, type LogContent } from '../../plan/kept-logs.js';
import type { Children } from '../../plan/operation/children.js';
import { contentOf } from '../../plan/revisions.js';
import { controllerRevisions } from '../../api/objects.js';
import { mapConcurrently } from '../../platform/concurrency.js';
import { keepLog } from '../kept-logs.js';
import type { OperationOwner } from './children.js';

/** Adds to the Operation's failure the log of each application whose provision has failed. */
export async function copyLogs(owner: OperationOwner, children: Children): Promise<void> {
  const { failure } = owner.status;
  if (!failure) return;
  const uncopied = [...children].filter(([name]) => !failure.logs?.some(({ application }) => application === name));
  const copies = (await mapConcurrently(uncopied, ([name, child]) => copyLog(owner, name, child))).flat();
  if (copies.length > 0) failure.logs = [...(failure.logs ?? []), ...copies];
}

async function copyLog(owner: OperationOwner, application: string, child: AppDeployment): Promise<KeptLog[]> {
  const log = keptLogsOf(child.status).find(({ step }) => step === 'provision');
  if (!log) return [];
  const stored = await owner.kube.get(controllerRevisions, owner.beside(log.revision));
  const content = contentOf<LogContent>({ kind: child.kind, name: child.metadata.name }, stored);
  return (await keepLog(owner, { ...log, application }, content)) ?? [];
}
