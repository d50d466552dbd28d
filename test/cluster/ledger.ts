// Work that writes each of its starts into a ledger, and stays in flight until the test lets it finish.
import { appDeployments } from '../../api/app-deployment.js';
import { until } from '../support/until.js';
import { kube, kubectl, WORK } from './cluster.js';

const SERVER = `http://helpers.${WORK}.svc.cluster.local`;

function job(entry: string, then = 'true') {
  // The server has no such file, and logs the request all the same. Its name may not resolve at the first try.
  const record = `until wget -O /dev/null ${SERVER}/ledger/${entry} 2>&1 | grep -q 404; do sleep 0.5; done`;
  const container = { name: 'main', image: 'busybox:1.37', command: ['sh', '-c', `${record}; ${then}`] };
  return { backoffLimit: 0, template: { spec: { terminationGracePeriodSeconds: 1, containers: [container] } } };
}

/** The fields that an AppDeployment and an Operation's application share. */
export function work(name: string, { gate = '', exitCode = 0, dependencies = [] } = {}) {
  const wait = gate && `until wget -q -O /dev/null ${SERVER}/${gate}; do sleep 0.5; done; `;
  return { dependencies, provision: job(`+${name}`, `${wait}exit ${exitCode}`), teardown: job(`-${name}`) };
}

export function appDeployment(name: string, options = {}) {
  const { apiVersion, kind } = appDeployments;
  return { apiVersion, kind, metadata: { name }, spec: { ...work(name, options), retry: { attempts: 1 } } };
}

export function openGate(gate: string) {
  return kubectl(`exec helpers -c ledger -- touch /tmp/${gate}`);
}

/** `+name` for each provision that started, and `-name` for each teardown. */
export async function ledger() {
  const path = `/api/v1/namespaces/${WORK}/pods/helpers/log`;
  const log = await kube.transport.text({ method: 'GET', path, query: { container: 'ledger' } });
  return [...log.matchAll(/url:\/ledger\/(\S+)/g)].map(([, entry]) => entry);
}

export function recorded(...entries: string[]) {
  let seen = [];
  return until(
    () => `${entries} in the ledger, which has ${seen}`,
    async () => ((seen = await ledger()), entries.every((entry) => seen.includes(entry))),
  );
}
