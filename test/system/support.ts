// Gateways under their own account, one System in a namespace of its own, and load.
import { Agent } from 'node:http';
import { isObserved, leadingCondition } from '../../api/conditions.js';
import { GATEWAY_ACCOUNT } from '../../api/manifests/gateway-rbac.js';
import { deployments, pods } from '../../api/objects.js';
import { systems } from '../../api/system.js';
import { systemDeployments } from '../../api/system-deployment.js';
import { workflowId } from '../../api/workflows.js';
import type { Sandbox } from '../support/sandbox.js';
import type { Stack } from '../support/stack.js';
import { until } from '../support/until.js';
import { ask } from './http.js';

export async function startGateway(stack: Stack) {
  const KUBECONFIG = await stack.cluster.serviceAccountKubeconfig(GATEWAY_ACCOUNT.namespace, GATEWAY_ACCOUNT.name);
  const store = stack.cluster.valkey && { WINDLASS_STATE_STORE_URL: stack.cluster.valkey.url };
  const command = stack.launch(['gateway', '--port=0', '--preview-port=0', '--internal-port=0'], {
    KUBECONFIG,
    ...store,
  });
  return { command, ...JSON.parse((await command.says(/^.*Gateway ready.*\n/m))[0]) };
}

/** Requests from outside reach one gateway and the components' calls another, so that any lag between them shows. */
export function gatewayEnv(outer, inner = outer) {
  return {
    WINDLASS_GATEWAY_URL: `http://localhost:${outer.port}`,
    WINDLASS_GATEWAY_PREVIEW_URL: `http://localhost:${outer.previewPort}`,
    WINDLASS_GATEWAY_INTERNAL_URL: `http://127.0.0.1:${inner.internalPort}`,
  };
}

/** It tells who it is and what it was given. `/call/X` calls X, and `/held` waits for the file `go` first. */
const ECHO = `
const { env } = process, fs = require('fs');
require('http').createServer(async (request, response) => {
  const { url, method, headers } = request;
  fs.appendFileSync(env.DIR + '/ledger', [env.BUILD, method, url].join(' ') + '\\n');
  while (url.endsWith('/held') && !fs.existsSync(env.DIR + '/go')) await new Promise((go) => setTimeout(go, 50));
  if (url === '/missing') response.statusCode = 404;
  const callee = /^\\/call\\/([^/]+)/.exec(url)?.[1];
  const inner = callee && (await fetch(env.WINDLASS_GATEWAY + '/' + callee, { headers: { baggage: headers.baggage } }));
  response.end(JSON.stringify({ build: env.BUILD, headers, gateway: env.WINDLASS_GATEWAY, inner: await inner?.text() }));
}).listen(env.PORT, env.POD_IP);`;

/** It is ready at once and serves nothing. */
export const idle = (build = '', extra = {}) => ({
  image: 'busybox',
  command: ['sh', '-c', `exec sleep 999 # ${build}`],
  readinessProbe: { exec: { command: ['true'] }, periodSeconds: 600 },
  ...extra,
});

export const neverReady = (build = '') =>
  idle(build, { readinessProbe: { exec: { command: ['false'] }, initialDelaySeconds: 600 } });

export class SystemBox {
  constructor(
    readonly box: Sandbox,
    readonly name = 'order',
  ) {}

  get kube() {
    return this.box.kube;
  }

  echo(build: string, extra = {}) {
    const env = Object.entries({ BUILD: build, DIR: this.box.dir }).map(([name, value]) => ({ name, value }));
    return { image: 'node', args: ['-e', ECHO], env, ...extra };
  }

  create(spec = undefined) {
    return this.kube.create(systems, { metadata: this.box.at(this.name), spec });
  }

  edit(spec, metadata = {}) {
    return this.kube.merge(systems, this.box.at(this.name), { spec, metadata });
  }

  #at(version: string) {
    return this.box.at(`${this.name.slice(0, 40)}-${version}`);
  }

  add(version: string, apps, spec = {}) {
    return this.kube.create(systemDeployments, {
      metadata: this.#at(version),
      spec: { system: this.name, version, apps, ...spec },
    });
  }

  async deploy(version: string, apps) {
    await this.add(version, apps);
    return this.version(version, 'VersionReady', 'Released');
  }

  editVersion(version: string, spec, metadata = {}) {
    return this.kube.merge(systemDeployments, this.#at(version), { spec, metadata });
  }

  async release(release: string) {
    await this.edit({ release });
    return this.reason('SystemReady');
  }

  /** Deletes the version, or without one the System. */
  delete(version?: string) {
    return version
      ? this.kube.delete(systemDeployments, this.#at(version))
      : this.kube.delete(systems, this.box.at(this.name));
  }

  get(version?: string) {
    return version
      ? this.kube.get(systemDeployments, this.#at(version))
      : this.kube.get(systems, this.box.at(this.name));
  }

  gone(version?: string) {
    return until(`${version ?? this.name} to go`, async () => !(await this.get(version)));
  }

  /** Resolves to the status, with the condition's `message`. */
  async version(version: string | undefined, ...reasons: string[]) {
    let object;
    const [kind, at] = version ? [systemDeployments, this.#at(version)] : [systems, this.box.at(this.name)];
    await until(
      () => `${version ?? this.name} to be ${reasons}: ${JSON.stringify(object?.status)}`,
      this.box.stack.changes.of(
        kind,
        at,
        async () =>
          (object = await this.get(version)) &&
          isObserved(object) &&
          reasons.includes(leadingCondition(object)?.reason),
      ),
    );
    return { ...object.status, message: leadingCondition(object).message };
  }

  reason(reason: string) {
    return this.version(undefined, reason);
  }

  deployments() {
    return this.box.list(deployments);
  }

  /** Changes if any pod is replaced or restarted. */
  async podsOf(component: string) {
    const own = (await this.box.list(pods)).filter(
      ({ metadata }) => metadata.labels['windlass.dev/component'] === component,
    );
    return own.map(({ metadata, status }) => `${metadata.uid} ${status.containerStatuses?.[0].restartCount}`).sort();
  }

  workflow() {
    return this.box.stack.temporal.workflow.getHandle(workflowId({ kind: 'System', ...this.box.at(this.name) }));
  }

  settled() {
    return until('its run to end', async () => (await this.workflow().describe()).closeTime);
  }
}

/** Asks without pause on several connections. `stop` gives how often each `<status> <version> <body>` came. */
export function steadyLoad(url: string, { connections = 4, pauseMs = 0 } = {}) {
  const agent = new Agent({ keepAlive: true });
  const tally: Record<string, number> = {};
  let running = true;
  const lanes = Array.from({ length: connections }, async () => {
    while (running) {
      const seen = await ask(url, { agent }).then(
        ({ status, headers, text }) => `${status} ${headers['windlass-version']} ${text.trim()}`,
        (error) => error.message,
      );
      tally[seen] = (tally[seen] ?? 0) + 1;
      if (pauseMs) await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  });
  return {
    /** Waits for more answers of this version. */
    async sees(version: string) {
      const count = () =>
        Object.entries(tally).reduce((sum, [seen, times]) => sum + (seen.startsWith(`200 ${version} `) ? times : 0), 0);
      const before = count();
      await until(
        () => `answers of ${version}: ${JSON.stringify(tally)}`,
        () => count() > before + 2 * connections,
      );
    },
    async stop() {
      running = false;
      await Promise.all(lanes);
      agent.destroy();
      return tally;
    },
  };
}
