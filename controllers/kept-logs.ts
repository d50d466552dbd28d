// Stores the logs of failed steps, and deletes them when their failures are no longer reported.
import { LABEL } from '../api/labels.js';
import { ownerSelector, selectorOf } from '../api/names.js';
import { controllerRevisions } from '../api/objects.js';
import type { KeptLog } from '../api/schema.js';
import { keptLogsOf, type LogContent } from '../plan/kept-logs.js';
import { isApiRefusal } from '../platform/kube/errors.js';
import type { Logger } from '../platform/log.js';
import { remove } from './preconditions.js';
import { type RevisionOwner, saveRevision } from './revisions.js';

export type LogOwner = RevisionOwner & { log: Logger };

const LOG_ROLE = { [LABEL.role]: 'log' };

/** Resolves to what status has to name for the log to stay. Undefined if there is no log, or the cluster refuses it. */
export async function keepLog(
  owner: LogOwner,
  about: Omit<KeptLog, 'revision'>,
  content: LogContent | undefined,
): Promise<KeptLog[] | undefined> {
  if (!content?.text.trim()) return undefined;
  const saved = saveRevision(owner, content, LOG_ROLE);
  const revision = await unlessRefused(owner, saved, 'The log of the failed step was not kept');
  return revision ? [{ ...about, revision }] : undefined;
}

/** Deletes every log that the draft status does not name, including one that was stored just before a crash. */
export async function pruneLogs(owner: LogOwner & { home: string | undefined }): Promise<void> {
  const { records, ref, home, object } = owner;
  const named = keptLogsOf(object.status).map(({ revision }) => revision);
  const prune = async (): Promise<void> => {
    const labelSelector = `${ownerSelector(ref)},${selectorOf(LOG_ROLE)}`;
    const stored = await records.list(controllerRevisions, { namespace: home, labelSelector, metadataOnly: true });
    const unnamed = stored.filter(({ metadata }) => !named.includes(metadata.name));
    await Promise.all(unnamed.map((revision) => remove(records, controllerRevisions, revision)));
  };
  await unlessRefused(owner, prune(), 'The log of an earlier failure was not deleted');
}

/** A full quota or a policy must not keep a failure from being reported and undone. */
async function unlessRefused<T>({ log }: LogOwner, request: Promise<T>, warning: string): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (!isApiRefusal(error)) throw error;
    log.warn(`${warning}: ${error.message}`);
    return undefined;
  }
}
