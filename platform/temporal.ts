import {
  Client,
  Connection,
  ScheduleNotFoundError,
  type WorkflowExecutionInfo,
  WorkflowNotFoundError,
} from '@temporalio/client';
import { msToTs } from '@temporalio/common';
import { messageOf } from './errors.js';
import type { TemporalSettings } from './settings.js';
import type { TemporalSecurity } from './temporal-security.js';

export const CALL_TIMEOUT_MS = 10_000;

export function connectionOptions(
  settings: TemporalSettings,
): TemporalSecurity & { address: string; metadata: Record<string, string> } {
  // Temporal Cloud routes a call with an API key by this header.
  const metadata = { 'temporal-namespace': settings.temporalNamespace };
  return {
    address: settings.temporalAddress,
    ...settings.temporalSecurity,
    metadata: settings.temporalSecurity?.apiKey ? metadata : {},
  };
}

/** It connects when first used, and leaves retries to its callers. */
export function lazyConnection(settings: TemporalSettings): Connection {
  return Connection.lazy({
    ...connectionOptions(settings),
    interceptors: [],
    // gRPC would otherwise wait up to two minutes before it notices that Temporal is back.
    channelArgs: { 'grpc.max_reconnect_backoff_ms': 2000 },
  });
}

export function temporalClient(settings: TemporalSettings): Client {
  return new Client({ connection: lazyConnection(settings), namespace: settings.temporalNamespace });
}

export function withDeadline<R>(client: Client, call: () => Promise<R>): Promise<R> {
  return client.withDeadline(Date.now() + CALL_TIMEOUT_MS, call);
}

export async function signalIfRunning(client: Client, workflowId: string, signal: string): Promise<void> {
  await withDeadline(client, () => client.workflow.getHandle(workflowId).signal(signal)).catch(ignoreClosed);
}

export async function terminateIfRunning(client: Client, run: WorkflowExecutionInfo, reason: string): Promise<void> {
  const handle = client.workflow.getHandle(run.workflowId, run.runId);
  await withDeadline(client, () => handle.terminate(reason)).catch(ignoreClosed);
}

function ignoreClosed(error: unknown): void {
  if (!(error instanceof WorkflowNotFoundError)) throw error;
}

export function listRuns(client: Client, query: string): Promise<WorkflowExecutionInfo[]> {
  return withDeadline(client, async () => {
    const runs: WorkflowExecutionInfo[] = [];
    for await (const run of client.workflow.list({ query })) runs.push(run);
    return runs;
  });
}

/** False also when Temporal does not answer. */
export function isScheduleMissing(client: Client, id: string): Promise<boolean> {
  return withDeadline(client, () => client.schedule.getHandle(id).describe()).then(
    () => false,
    (error: unknown) => error instanceof ScheduleNotFoundError,
  );
}

/** The SDK's own message often says only which call failed. The server's is in its cause. */
export function temporalMessage(error: unknown): string {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  return messageOf(cause).replace(/\.? Resolution note:.*$/s, '');
}

export async function createNamespace(client: Client, namespace: string): Promise<void> {
  const request = { namespace, workflowExecutionRetentionPeriod: msToTs('1 day') };
  await withDeadline(client, () => client.workflowService.registerNamespace(request)).catch((error: unknown) => {
    if (!/ALREADY_EXISTS/.test(temporalMessage(error))) throw error;
  });
}

/** Whether `describeNamespace` failed because the namespace does not exist. */
export function isMissingNamespace(error: unknown): boolean {
  return /NOT_FOUND/.test(temporalMessage(error));
}
