// Gives each step of a wizard an entry in the browser's history, so that Back and Forward turn its pages.
import type { ReactiveController, ReactiveControllerHost } from 'lit';

/** All that goes into the history, which the browser writes to disk. Answers may be passwords, and stay in memory. */
interface Entry {
  wizard: string;
  step: number;
}

/** By wizard. They outlive its element, so that a person can look at another view and come back. */
const memories = new Map<string, unknown>();

function currentEntry(): Entry | undefined {
  return (history.state as Partial<Entry> | null)?.wizard ? (history.state as Entry) : undefined;
}

export class WizardHistory<Memory> implements ReactiveController {
  readonly #id = currentEntry()?.wizard ?? crypto.randomUUID();
  readonly #listening = (): void => {
    const entry = currentEntry();
    if (entry?.wizard === this.#id) this.moved(entry.step);
  };

  /** `moved` is told the step of each entry that the browser arrives at. */
  constructor(
    host: ReactiveControllerHost,
    private readonly fresh: () => Memory,
    private readonly moved: (step: number) => void,
  ) {
    host.addController(this);
  }

  get memory(): Memory {
    if (!memories.has(this.#id)) this.forget();
    return memories.get(this.#id) as Memory;
  }

  /** The step of the browser's present entry, which the wizard may not have followed. */
  get step(): number {
    return currentEntry()?.step ?? 0;
  }

  hostConnected(): void {
    if (!currentEntry()) history.replaceState({ wizard: this.#id, step: 0 } satisfies Entry, '');
    addEventListener('popstate', this.#listening);
  }

  hostDisconnected(): void {
    removeEventListener('popstate', this.#listening);
  }

  /** Brings the browser's entry in line with the step that the wizard shows. */
  show(step: number): void {
    if (currentEntry()?.wizard !== this.#id) return;
    if (step < this.step) return history.go(step - this.step);
    while (this.step < step) history.pushState({ wizard: this.#id, step: this.step + 1 } satisfies Entry, '');
  }

  /** Goes back to the view before the wizard. */
  leave(): void {
    history.go(-this.step - 1);
  }

  forget(): void {
    memories.set(this.#id, this.fresh());
  }
}
