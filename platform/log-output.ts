import type { Writable } from 'node:stream';

const BACKLOG_LENGTH = 4 * 1024 * 1024;

/**
 * Writes lines to a pipe without ever waiting for its reader. While the pipe is full it keeps the newest few megabytes,
 * since the last lines before an exit say the most.
 */
export class LogOutput {
  /** Newest last, in two halves, so that dropping the older one takes no time. */
  #backlog: [string[], string[]] = [[], []];
  #newerLength = 0;
  #dropped = 0;

  constructor(
    private readonly pipe: Writable,
    private readonly onDropped: (lines: number) => void,
  ) {
    pipe.on('drain', () => this.#flush());
  }

  write(line: string): void {
    if (!this.pipe.writableNeedDrain) return void this.pipe.write(line);
    if (this.#newerLength >= BACKLOG_LENGTH / 2) {
      const [older, newer] = this.#backlog;
      this.#dropped += older.length;
      this.#backlog = [newer, []];
      this.#newerLength = 0;
    }
    this.#backlog[1].push(line);
    this.#newerLength += line.length;
  }

  #flush(): void {
    const [text, dropped] = [this.#backlog.flat().join(''), this.#dropped];
    this.#backlog = [[], []];
    this.#newerLength = this.#dropped = 0;
    if (dropped > 0) this.onDropped(dropped);
    if (text) this.pipe.write(text);
  }
}
