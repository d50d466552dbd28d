import { type NativeConnection, Runtime, type Worker } from '@temporalio/worker';
import { type ActivitySettings, createActivities } from '../activities/index.js';
import { TASK_QUEUE } from '../api/workflows.js';
import { Prober } from '../controllers/prober.js';
import type { Health } from '../platform/health.js';
import type { Kube } from '../platform/kube/client.js';
import { type Logger, Outage } from '../platform/log.js';
import { untilReached } from '../platform/retry.js';
import type { TemporalSettings } from '../platform/settings.js';
import type { TemporalAccess } from '../platform/temporal-access.js';
import { WORKFLOW_BUNDLE } from './bundle.js';
import { WorkerConnection } from './connection.js';
import { endForeignHistories } from './foreign-histories.js';
import { LeanWorker } from './lean-worker.js';
import { sdkLogger } from './sdk-logger.js';
import { sdkMetrics } from './sdk-metrics.js';

export interface WorkerSettings extends TemporalSettings, ActivitySettings {
  /** How this worker is listed among the task queue's pollers. */
  identity: string;
  access: TemporalAccess;
  health: Health;
  /** Whether the SDK's metrics are wanted. */
  scraped: boolean;
}

/** Runs workflows and their activities until the signal is aborted. Once per process. */
export async function runWorker(kube: Kube, settings: WorkerSettings, log: Logger, signal: AbortSignal): Promise<void> {
  const { health } = settings;
  Runtime.install({
    logger: sdkLogger(log),
    shutdownSignals: [],
    telemetryOptions: {
      logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} },
      metrics: settings.scraped ? await sdkMetrics(health) : undefined,
    },
  });
  const prober = new Prober(settings.access.client, log, signal);
  const probing = prober.run();
  // The SDK rides out an outage by itself, but stops on errors such as a namespace that is briefly missing.
  await untilReached(new Outage(log, 'Temporal'), signal, async () => {
    const connection = await WorkerConnection.open(settings.access);
    try {
      const worker = await createWorker(connection.native, { kube, settings, log, prober });
      connection.followRenewals(worker);
      endForeignHistories(worker, settings.access.client, log);
      health.set('Worker', () =>
        ['INITIALIZED', 'RUNNING'].includes(worker.getState()) ? undefined : 'it is not polling',
      );
      log.info('Worker ready');
      await runUntilAborted(worker, signal);
    } finally {
      await connection.close();
    }
  });
  await probing;
}

function createWorker(
  connection: NativeConnection,
  { kube, settings, log, prober }: { kube: Kube; settings: WorkerSettings; log: Logger; prober: Prober },
): Promise<Worker> {
  return LeanWorker.create({
    connection,
    namespace: settings.temporalNamespace,
    identity: settings.identity,
    taskQueue: TASK_QUEUE,
    workflowBundle: { codePath: WORKFLOW_BUNDLE },
    activities: createActivities({ kube, temporal: settings.access.client, settings, log, prober }),
    maxConcurrentActivityTaskPolls: 8,
    // A slot costs next to nothing, and a worker that has none left serves no namespace. So it is what activities use
    // that is limited, by namespace: looks, provisioner processes, cron calls and connections to the API server.
    maxConcurrentActivityTaskExecutions: 10_000,
    // An activity hears of its cancellation only in the answer to a heartbeat.
    maxHeartbeatThrottleInterval: '2s',
    maxCachedWorkflows: 600,
    // A look holds both of these slots, also while it waits for its namespace's turn.
    maxConcurrentWorkflowTaskExecutions: 500,
    maxConcurrentLocalActivityExecutions: 500,
    // How long a task waits for a worker that has died before any other may take it.
    stickyQueueScheduleToStartTimeout: '3s',
    shutdownGraceTime: '5s',
  });
}

async function runUntilAborted(worker: Worker, signal: AbortSignal): Promise<void> {
  const running = worker.run();
  const stop = (): void => {
    if (worker.getState() === 'RUNNING') worker.shutdown();
  };
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  await running.finally(() => signal.removeEventListener('abort', stop));
}
