// What the node of `windlass dev` cannot run. It starts host processes, so it has few images and mounts no volumes.
import type { AppDocument, ProvisionerSpec } from '../../api/app.js';
import type { Deployment, Pod } from '../../api/objects.js';
import { isFields } from '../fields.js';
import { allContainers } from '../jobs/pods.js';
import { specsOf, waitsForPods } from './spec.js';

export const LOCAL_NODE = 'windlass-local';
export const LOCAL_IMAGES = ['alpine', 'busybox', 'bash', 'node', 'python'];

const PACKAGES_WITH_VOLUMES = ['@provisioner/prometheus', '@provisioner/grafana'];

/** Why the App would never be Running on the local node. Only the specs of the bundled packages tell that. */
export function localObstacle(app: AppDocument): string | undefined {
  return specsOf(app)
    .filter(({ service }) => waitsForPods(app, service))
    .map(({ service, spec }) => obstacleIn(spec, service))
    .find(Boolean);
}

function obstacleIn(spec: ProvisionerSpec, service: string): string | undefined {
  const packageName = String(spec.package ?? `@provisioner/${service}`).replace(/(?<=.)@.*/, '');
  const isEngine = packageName === '@provisioner/appengine';
  const { image, volumes } = spec;
  if (PACKAGES_WITH_VOLUMES.includes(packageName) || (isEngine && [volumes].flat().some(isFields))) {
    return 'the local node mounts no volumes';
  }
  if (!isEngine || typeof image !== 'string') return undefined;
  const name = image.trim().replace(/^((index\.)?docker\.io\/)?(library\/)?|[:@][^/]*$/g, '');
  return LOCAL_IMAGES.includes(name) ? undefined : `the local node cannot run the image ${image}`;
}

/** Whether this is a pod of the workload's present template that no amount of waiting will start. */
export function willNeverStart(pod: Pod, workload: Deployment): boolean {
  const containersOf = (spec: Pod['spec']): NonNullable<Pod['spec']>['containers'] => [
    ...(spec?.initContainers ?? []),
    ...(spec?.containers ?? []),
  ];
  if (pod.metadata.deletionTimestamp || pod.spec?.nodeName !== LOCAL_NODE) return false;
  return allContainers(pod).some(({ name, state }) => {
    // A pod of an earlier template may be the very thing that an update is replacing.
    const [running, wanted] = [pod.spec, workload.spec?.template.spec].map((spec) =>
      containersOf(spec).find((container) => container.name === name),
    );
    if (state?.waiting?.reason === 'ErrImagePull') return running?.image === wanted?.image;
    return state?.waiting?.reason === 'UnsupportedVolume' && Boolean(wanted?.volumeMounts?.length);
  });
}
