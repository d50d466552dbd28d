import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import type { Container } from '../../api/objects.js';
import { pause } from '../../platform/time.js';
import { type Launch, runToEnd } from '../programs/process.js';
import { expand } from './environment.js';

type Probe = NonNullable<Container['readinessProbe']>;

export interface ProbeTarget {
  container: Container;
  launch: Launch;
  podIP: string;
  /** Aborted when the process has exited. */
  signal: AbortSignal;
}

export interface ProbeListener {
  started(): void;
  ready(isReady: boolean): void;
  /** A startup or liveness probe has failed, so the container must be stopped. */
  unhealthy(): void;
}

const EAGER_PERIOD_MS = 250;

/** Runs a container's probes until its process exits. */
export async function runProbes(target: ProbeTarget, listener: ProbeListener): Promise<void> {
  const { startupProbe, readinessProbe, livenessProbe } = target.container;
  if (startupProbe) {
    for await (const passed of verdicts(startupProbe, target)) {
      if (passed) break;
      return listener.unhealthy();
    }
  }
  if (target.signal.aborted) return;
  listener.started();
  const watchReadiness = async (): Promise<void> => {
    if (!readinessProbe) return listener.ready(true);
    for await (const passed of verdicts(readinessProbe, target)) listener.ready(passed);
  };
  const watchLiveness = async (): Promise<void> => {
    if (!livenessProbe) return;
    for await (const passed of verdicts(livenessProbe, target)) if (!passed) return listener.unhealthy();
  };
  await Promise.all([watchReadiness(), watchLiveness()]);
}

/** Yields each time that the probe has passed, or failed, as many times in a row as its threshold. */
async function* verdicts(probe: Probe, target: ProbeTarget): AsyncGenerator<boolean> {
  const { initialDelaySeconds = 0, periodSeconds = 10, successThreshold = 1, failureThreshold = 3 } = probe;
  // A server is rarely listening at the first try, and a whole period is a long wait on a development machine.
  let eagerUntil =
    probe === target.container.readinessProbe ? Date.now() + (initialDelaySeconds + periodSeconds) * 1000 : 0;
  let last: boolean | undefined;
  let streak = 0;
  await pause(initialDelaySeconds * 1000, target.signal);
  while (!target.signal.aborted) {
    const passed = await attempt(probe, target).catch(() => false);
    if (target.signal.aborted) return;
    streak = passed === last ? streak + 1 : 1;
    last = passed;
    if (passed) eagerUntil = 0;
    if (streak === (passed ? successThreshold : failureThreshold)) yield passed;
    await pause(Date.now() < eagerUntil ? EAGER_PERIOD_MS : periodSeconds * 1000, target.signal);
  }
}

async function attempt({ exec, httpGet, tcpSocket, timeoutSeconds = 1 }: Probe, target: ProbeTarget): Promise<boolean> {
  const { container, launch, podIP } = target;
  const signal = AbortSignal.timeout(timeoutSeconds * 1000);
  if (exec) {
    const literals = new Map(container.env?.map(({ name, value = '' }) => [name, value]));
    const argv = (exec.command ?? []).map((word) => expand(word, literals));
    return (await runToEnd({ argv, env: launch.env, cwd: launch.cwd }, signal)).code === 0;
  }
  const action = httpGet ?? tcpSocket;
  const host = action?.host || podIP;
  const port = container.ports?.find(({ name }) => name === action?.port)?.containerPort ?? Number(action?.port);
  if (!httpGet) {
    const socket = connect({ host, port });
    await once(socket, 'connect', { signal }).finally(() => socket.destroy());
    return true;
  }
  const headers = Object.fromEntries((httpGet.httpHeaders ?? []).map(({ name, value }) => [name, value]));
  const path = (httpGet.path ?? '').replace(/^\/?/, '/');
  // Like the kubelet, it checks no certificate.
  const options = { host, port, path, headers, signal, agent: false, rejectUnauthorized: false };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    (httpGet.scheme === 'HTTPS' ? https : http).get(options, resolve).on('error', reject);
  });
  const { statusCode = 500 } = response.destroy();
  return statusCode >= 200 && statusCode < 400;
}
