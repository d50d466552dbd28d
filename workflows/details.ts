// The Markdown that the Temporal UI shows as a run's current details.
import { workflowInfo } from '@temporalio/workflow';
import type { Answer, Progress, Row } from '../api/progress.js';
import { describeRef, type ObjectRef, workflowId } from '../api/workflows.js';

export class Details {
  /** By workflow ID. They add up, so that a run which has ended still leads to all of them. */
  readonly #related = new Map<string, ObjectRef>();

  describe({ progress, rows, related = [] }: Answer, open: Row[]): string {
    for (const ref of [...related, ...rows.flatMap(({ delegate }) => delegate ?? [])])
      this.#related.set(workflowId(ref), ref);
    const underWay = open.map(({ title }) => asText(title));
    const links = [...this.#related].map(([id, ref]) => `[${asText(describeRef(ref))}](${pathOf(id)})`);
    return [asText(headline(progress)), list('Under way', underWay), list('Related runs', links)].join('\n\n').trim();
  }
}

function headline(progress: Progress): string {
  return progress.state === 'due' ? progress.title : progress.state === 'waiting' ? progress.on : progress.message;
}

function list(heading: string, items: string[]): string {
  return items.length > 0 ? [`**${heading}**\n`, ...items.map((item) => `- ${item}`)].join('\n') : '';
}

/** Without a run's ID, the UI shows the latest. */
function pathOf(id: string): string {
  return `/namespaces/${encodeURIComponent(workflowInfo().namespace)}/workflows/${encodeURIComponent(id)}`;
}

/**
 * A message can quote a Job's log, which must not become a link or an image. These are the characters that the UI's
 * renderer lets a backslash escape. Before any other it would show the backslash.
 */
function asText(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_{}[\]()#+.!:|&<>~^$-]/g, '\\$&');
}
