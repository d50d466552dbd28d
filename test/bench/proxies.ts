// The gateway and Traefik in turns, on the same core, in front of the same pod.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { pods } from '../../api/objects.js';
import { findPrograms } from '../../local-cluster/programs/index.js';
import { Command } from '../support/command.js';
import { until } from '../support/until.js';
import { ask } from '../system/http.js';
import { oneApp } from '../system/manifests.js';
import type { SystemBox } from '../system/support.js';
import { median } from './bench.js';
import { cpuSeconds } from './usage.js';

const LOAD = { connections: 32, duration: 3 };

/** A gateway is a long-running service, so it is measured once V8 has compiled its hot paths. */
const WARM_UP = { amount: 40_000 };

/** It answers with its process ID, and parses nothing, so that it costs little beside the proxy. */
const BACKEND = `
const body = String(process.pid).padEnd(100);
const answer = 'HTTP/1.1 200 OK\\r\\nContent-Type: text/plain\\r\\nContent-Length: 100\\r\\n\\r\\n' + body;
require('net').createServer({ noDelay: true }, (peer) => peer.on('data', () => peer.write(answer)).on('error', () => {}))
  .listen(process.env.PORT, process.env.POD_IP);`;

const coresOf = (pid: number) =>
  execFileSync('taskset', ['-cp', `${pid}`], { encoding: 'utf8' })
    .split(': ')[1]
    .trim();
const pin = (pid: number, cores: string) => execFileSync('taskset', ['-acp', cores, `${pid}`]);

async function startTraefik({ box }: SystemBox, host: string) {
  const [{ status }] = await box.list(pods);
  const routers = { order: { rule: `Host(\`${host}\`) && PathPrefix(\`/\`)`, service: 'order' } };
  const services = { order: { loadBalancer: { servers: [{ url: `http://${status.podIP}:8080` }] } } };
  const file = join(box.dir, 'routes.yaml');
  writeFileSync(file, stringify({ http: { routers, services } }));
  const port = await box.stack.cluster.port('traefik');
  const { traefik } = await findPrograms(['traefik'], { progress: console.log });
  const offline = ['--global.checkNewVersion=false', '--global.sendAnonymousUsage=false'];
  const args = [`--entryPoints.web.address=127.0.0.1:${port}`, `--providers.file.filename=${file}`, ...offline];
  const command = new Command(traefik, args, { cwd: box.dir, env: { GOMAXPROCS: '1', HOME: box.dir } });
  box.stack.processes.push(command);
  const answers = () =>
    ask(`http://${host}:${port}`).then(
      ({ status }) => status === 200,
      () => false,
    );
  await until(() => `Traefik: ${command.output}`, answers);
  return { command, port };
}

async function sample({ command, port }, host: string, extent = {}) {
  const { default: autocannon } = await import('autocannon');
  const before = cpuSeconds(command.child.pid).own;
  const result = await autocannon({ url: `http://127.0.0.1:${port}/`, headers: { host }, ...LOAD, ...extent });
  if (result.errors + result.non2xx > 0) throw new Error(`${result.errors + result.non2xx} requests failed`);
  return {
    perSecond: result['2xx'] / result.duration,
    perCpuSecond: result['2xx'] / (cpuSeconds(command.child.pid).own - before),
  };
}

/** The medians of each. */
export async function compareProxies(system: SystemBox, gateway, rounds: number) {
  await system.create({ release: 'a' });
  await system.deploy('a', oneApp({ ui: { image: 'node', args: ['-e', BACKEND] } }));
  const { url, defaultHost: host } = await system.reason('SystemReady');
  const proxies = { ours: gateway, traefik: await startTraefik(system, host) };
  for (const proxy of Object.values(proxies)) await sample(proxy, host, WARM_UP);
  const [allowed, last] = [coresOf(process.pid), availableParallelism() - 1];
  for (const { command } of Object.values(proxies)) pin(command.child.pid, `${last}`);
  for (const pid of [process.pid, Number((await ask(url)).text)]) pin(pid, `0-${Math.max(0, last - 1)}`);
  const taken = { ours: [], traefik: [] };
  try {
    for (let round = 0; round < rounds; round++) {
      for (const [name, proxy] of Object.entries(proxies)) taken[name].push(await sample(proxy, host));
    }
  } finally {
    pin(process.pid, allowed);
  }
  console.log('Requests:', taken);
  const medians = (samples) => ({
    perSecond: median(samples.map(({ perSecond }) => perSecond)),
    perCpuSecond: median(samples.map(({ perCpuSecond }) => perCpuSecond)),
  });
  return { ours: medians(taken.ours), traefik: medians(taken.traefik) };
}
