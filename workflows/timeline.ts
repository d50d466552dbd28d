// Gives each attempt that outlasts an activity one row in Temporal's timeline. No work ever depends on a row.
import { CancellationScope, condition } from '@temporalio/workflow';
import type { Row } from '../api/progress.js';
import { rowActivities } from './activities.js';

interface Entry {
  row: Row;
  /** Set once its activity is scheduled. */
  scope?: CancellationScope;
}

export class Timeline {
  /** Oldest first. An entry stays until its activity has ended. */
  readonly #entries = new Set<Entry>();
  #scheduled = 0;

  get open(): Row[] {
    return [...this.#entries].map(({ row }) => row).filter(({ outcome }) => !outcome);
  }

  /** Takes note of a row that has begun or ended. */
  record(row: Row): void {
    const entry = [...this.#entries].find((one) => one.row.id === row.id && !one.row.outcome);
    // Its activity has been ended, which the workflow may already have heard.
    if (row.activityId) return void (entry && (entry.row = row));
    if (entry) this.#entries.delete(entry);
    // Its activity could not be ended, so another carries the outcome.
    entry?.scope?.cancel();
    // One that was stopped before it was ever shown was left over from an earlier run.
    if (row.outcome?.result !== 'stopped' || entry?.scope) this.#entries.add({ row });
  }

  /**
   * Schedules the activities of new rows. It is called only just before the workflow blocks: Temporal hears of an
   * activity when the workflow task ends, and until then a look could not end it.
   */
  show(): void {
    for (const entry of this.#entries) {
      if (entry.scope) continue;
      const row = (entry.row = { ...entry.row, activityId: `step-${++this.#scheduled}` });
      entry.scope = new CancellationScope();
      const forget = (): boolean => this.#entries.delete(entry);
      entry.scope.run(() => rowActivities(row).step(row)).then(forget, forget);
    }
  }

  /** Waits until every row that has ended is so in the history. */
  async settle(): Promise<void> {
    const hasEnded = ({ row }: Entry): boolean => row.outcome !== undefined;
    if (![...this.#entries].some(hasEnded)) return;
    this.show();
    await condition(() => ![...this.#entries].some(hasEnded));
  }
}
