import { closeSync, fstatSync, openSync } from 'node:fs';

/** A host process has no mounts of its own, so a path that its container expects is replaced wherever it is written. */
export class Redirect {
  readonly descriptor: number;
  readonly #target: string;
  readonly #mentions: RegExp;

  /** It opens `target`, a file or a directory, and holds it until `close`. */
  constructor(expected: string, target: string, flags = 'r') {
    this.descriptor = openSync(target, flags);
    // The path is pasted into scripts of any language, so one that would need quoting goes by another name.
    this.#target = /^[\w./-]+$/.test(target) ? target : `/proc/${process.pid}/fd/${this.descriptor}`;
    const longerName = fstatSync(this.descriptor).isDirectory() ? '[\\w-]' : '[\\w/-]';
    this.#mentions = new RegExp(`(?<![\\w./])${expected.replace(/[^\w/]/g, '\\$&')}(?!${longerName}|\\.\\w)`, 'g');
  }

  /** Points each mention of the expected path at the target. */
  apply(text: string): string {
    return text.replace(this.#mentions, this.#target);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
