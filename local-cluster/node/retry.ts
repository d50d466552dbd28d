import { messageOf } from '../../platform/errors.js';
import { hasCode, isNotFound } from '../../platform/kube/errors.js';
import type { Logger } from '../../platform/log.js';
import { pause, reconnectDelay } from '../../platform/time.js';

/** Repeats a write through outages, until it is applied, the object is gone or replaced, or the signal is aborted. */
export async function writeUntilSettled(
  write: () => Promise<unknown>,
  { log, signal }: { log: Logger; signal: AbortSignal },
): Promise<void> {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      await write();
      return;
    } catch (error) {
      if (isNotFound(error)) return;
      if (failures === 0) log.warn(messageOf(error));
      if (hasCode(error, 409, 422)) return;
      await pause(reconnectDelay(failures), signal);
    }
  }
}
