// Runs in the namespaces that isolate.sh has prepared. Whatever it leaves running ends with them.
import { join } from 'node:path';
import { prepareControlPlane } from '../../../local-cluster/cluster/control-plane.js';
import { StateDirectory } from '../../../local-cluster/cluster/state.js';
import { runTests } from '../run.js';
import { importArchive, loadImages, WINDLASS_IMAGE } from './images.js';
import { findNodePrograms } from './programs.js';
import { NODE_ADDRESS, nodeServices, provideVolume } from './services.js';

const [dir, archive] = process.argv.slice(2);
const programs = await findNodePrograms();
const state = new StateDirectory(dir);
const plane = await prepareControlPlane(state, programs, NODE_ADDRESS);
const { containerd, others, socket } = nodeServices(state, plane, programs);

const startControlPlane = async () => {
  for (const server of [plane.etcd, plane.apiServer, plane.controllerManager]) await server.start();
};
await containerd.start();
await Promise.all([startControlPlane(), loadImages('/run/images', socket, programs), importArchive(socket, archive)]);
await Promise.all([
  ...others.map((server) => server.start()),
  provideVolume(plane.kube, join(dir, 'volume'), programs.temporal),
]);
console.log(`A cluster with a real node is ready after ${Math.round(process.uptime())} s`);

const servers = [plane.etcd, plane.apiServer, plane.controllerManager, containerd, ...others];
const crashed = Promise.race(servers.map(({ crashed }) => crashed)).then((error) => Promise.reject(error));
const tests = runTests({ kubeconfig: plane.kubeconfig, context: 'windlass-local', image: WINDLASS_IMAGE });
process.exit(await Promise.race([tests, crashed]));
