import type { Logger as SdkLogger, LogLevel, LogMetadata } from '@temporalio/worker';
import type { Logger } from '../platform/log.js';
import { NONDETERMINISM } from './foreign-histories.js';

// The SDK warns of each failed activity, run and replay, which Windlass reports in its own words, and of each failed poll.
const ALREADY_REPORTED =
  /^(Activity failed|Workflow failed)$|gRPC call .* retried|Network error while sending worker heartbeat/;

/** The SDK's routine messages are only of use when debugging. */
const LEVELS = { TRACE: 'trace', DEBUG: 'trace', INFO: 'debug', WARN: 'warn', ERROR: 'error' } as const;

/** Routes the Temporal SDK's log to pino. */
export function sdkLogger(log: Logger): SdkLogger {
  const write = (level: LogLevel, message: string, metadata: LogMetadata = {}): void => {
    const isReplayFault = level === 'WARN' && NONDETERMINISM.test(String(metadata.failure ?? metadata.error));
    const target = ALREADY_REPORTED.test(message) || isReplayFault ? 'debug' : LEVELS[level];
    if (!log.isLevelEnabled(target)) return;
    const { error, taskToken, ...rest } = metadata as Record<string, unknown>;
    log[target]({ ...rest, err: error }, message);
  };
  return {
    log: write,
    trace: (message, metadata) => write('TRACE', message, metadata),
    debug: (message, metadata) => write('DEBUG', message, metadata),
    info: (message, metadata) => write('INFO', message, metadata),
    warn: (message, metadata) => write('WARN', message, metadata),
    error: (message, metadata) => write('ERROR', message, metadata),
  };
}
