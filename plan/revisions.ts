import { contentName } from '../api/names.js';
import type { ObjectRef } from '../api/workflows.js';

/**
 * What a ControllerRevision holds. Whoever may write revisions need not be allowed to run Jobs, so content that does not
 * match its name is ignored.
 */
export function contentOf<T extends object>(
  owner: ObjectRef,
  revision: { metadata: { name: string }; data?: unknown } | undefined,
): T | undefined {
  const stored = (revision?.data as { json?: string } | undefined)?.json;
  try {
    const content = JSON.parse(Buffer.from(stored ?? '', 'base64').toString()) as T;
    return contentName(owner, content) === revision?.metadata.name ? content : undefined;
  } catch {
    return undefined;
  }
}
