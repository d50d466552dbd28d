import { setFlagsFromString } from 'node:v8';

/**
 * On a machine with memory to spare, V8 lets a heap grow to four times what is live before it collects. This holds
 * every heap of the process near what is live, and sets no limit that it could run into.
 */
export function keepHeapsSmall(): void {
  if (!process.execArgv.some((flag) => /^--heap[-_]growing[-_]percent/.test(flag))) {
    setFlagsFromString('--heap-growing-percent=30');
  }
}
