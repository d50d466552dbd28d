import type { Deployment, Service } from '../../api/objects.js';
import type { Provider } from '../../api/provider.js';
import type { Version } from '../../plan/provider/workloads.js';
import { readKept } from '../apply-set.js';
import type { Owner } from '../owner.js';
import { saveRevision } from '../revisions.js';

/** Makes a Deployment that is running, exactly as it is, the version to keep. Applying that restarts nothing. */
export async function snapshot(
  owner: Owner<Provider>,
  live: Deployment,
  isGood: boolean,
): Promise<Version | undefined> {
  const { status } = owner;
  const deployment = structuredClone(live.spec);
  if (!deployment) return undefined;
  delete deployment.template.metadata?.annotations?.['kubectl.kubernetes.io/restartedAt'];
  const entry = status.inventory?.find(({ kind }) => kind === 'Service');
  const kept: Service | undefined = await readKept(owner, entry);
  const service = kept?.spec;
  const version = {
    image: deployment.template.spec?.containers[0]?.image ?? '',
    deployment,
    service: service && { type: service.type, selector: service.selector, ports: service.ports },
  };
  status.revision = await saveRevision(owner, version);
  if (isGood) {
    status.lastGoodRevision = status.revision;
    status.serving = { image: version.image };
  }
  return version;
}
