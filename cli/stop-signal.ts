// npm passes a terminal's Ctrl-C on to a process that has already received it, so one key press can arrive twice.
const REPEAT_AFTER_MS = 1000;

/** Aborted by Ctrl-C, SIGTERM or a closed terminal. Asking a second time ends the process at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  let askedAt: number | undefined;
  const stop = (): void => {
    askedAt ??= Date.now();
    if (Date.now() - askedAt > REPEAT_AFTER_MS) process.exit(130);
    controller.abort();
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, stop);
  return controller.signal;
}
