import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { vi } from 'vitest';
import { type Container, type Pod, pods } from '../../api/objects.js';
import type { LocalCluster } from '../../local-cluster/cluster/index.js';
import { Kube } from '../../platform/kube/client.js';

export const run = promisify(execFile);

export function scratchDirectory(prefix = 'windlass-test-'): string {
  return mkdtempSync(join(tmpdir(), prefix));
}

export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 30_000, interval: 100 });
}

export function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export function linesOf(file: string): string[] {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
}

export function shell(script: string, more: Partial<Container> = {}): Container {
  return { name: 'main', image: 'busybox:1.37', command: ['sh', '-c', script], ...more };
}

export function at(name: string) {
  return { namespace: 'default', name };
}

/** A user of the cluster's default namespace. */
export class User {
  readonly kube: Kube;

  constructor(readonly cluster: LocalCluster) {
    this.kube = Kube.connect({ kubeconfig: cluster.kubeconfig });
  }

  createPod(name: string, container: Container, spec: Partial<Pod['spec']> = {}, metadata = {}) {
    return this.kube.create(pods, {
      metadata: { ...at(name), ...metadata },
      spec: { restartPolicy: 'Never', containers: [container], ...spec },
    });
  }

  /** Waits until the pod's status passes the check, and gives the pod. */
  until(name: string, check: (status: NonNullable<Pod['status']>) => unknown): Promise<Pod> {
    return eventually(async () => {
      const pod = await this.kube.get(pods, at(name));
      if (!pod?.status || !check(pod.status)) throw new Error(`${name} has ${JSON.stringify(pod?.status)}`);
      return pod;
    });
  }

  inPhase(name: string, phase: string): Promise<Pod> {
    return this.until(name, (status) => status.phase === phase);
  }

  async kubectl(...args: string[]): Promise<string> {
    const { kubeconfig, programs } = this.cluster;
    const env = { KUBECONFIG: kubeconfig, HOME: join(kubeconfig, '..', 'home') };
    return (await run(programs.kubectl, args, { env })).stdout;
  }
}

export function mainOf(pod: Pod) {
  return pod.status!.containerStatuses!.find(({ name }) => name === 'main')!;
}
