// Notes which attempts begin and end during one activity, by comparing each saved status with the one before it.
import type { Managed } from '../api/kind.js';
import type { News, Outcome, Row } from '../api/progress.js';
import { isUndo } from '../api/steps/step.js';
import { outcomeOfGone } from '../plan/rows.js';
import { failureStands } from '../plan/work.js';

export class Journal {
  readonly news: News = { rows: [] };
  readonly #open: Map<string, Row>;
  /** The rows that had already ended in the status before. Undefined until one has been seen. */
  #ended: Set<string> | undefined;

  /** `open` are the rows that the workflow takes to be under way. */
  constructor(open: Row[] = []) {
    this.#open = new Map(open.map((row) => [row.id, row]));
  }

  get hasOpenRows(): boolean {
    return this.#open.size > 0;
  }

  /** Takes the object as it was read or saved, and the rows that follow from it. */
  observe(object: Managed, rows: Row[]): void {
    const mentioned = new Set(rows.map(({ id }) => id));
    for (const row of this.#open.values()) if (!mentioned.has(row.id)) this.#end(row, outcomeOfGone(row, object));
    for (const row of rows) {
      const open = this.#open.get(row.id);
      if (row.outcome) {
        if (open || this.#ended?.has(endingOf(row)) === false) this.#end(open ?? row, row.outcome);
      } else if (!open) {
        this.#open.set(row.id, row);
        this.news.rows.push(row);
      }
    }
    this.#ended = new Set(rows.filter(({ outcome }) => outcome).map(endingOf));

    const { work, failure } = object.status ?? {};
    const isCancelled = failure?.reason === 'Cancelled';
    const isUndoing = isUndo(work?.step);
    if (failure && isUndoing && !isCancelled) this.news.failure = { reason: failure.reason, message: failure.message };
    this.news.isWindingDown = isUndoing || (isCancelled && failureStands(object, () => true)) || undefined;
  }

  /** The run is about to end, and nothing of it goes on. */
  stopAll(message: string): void {
    for (const row of this.#open.values()) this.#end(row, { result: 'stopped', message });
  }

  #end(row: Row, outcome: Outcome): void {
    this.#open.delete(row.id);
    this.news.rows.push({ ...row, outcome });
  }
}

function endingOf({ id, mark, outcome }: Row): string {
  return [id, mark, outcome?.result].join(' ');
}
