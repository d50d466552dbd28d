import pino from 'pino';
import { Owner, type ControllerContext } from '../../controllers/owner.js';
import type { Kind, Managed } from '../../api/kind.js';
import { workflowId } from '../../api/workflows.js';
import type { Kube } from '../../platform/kube/client.js';
import { TEMPORAL_DEFAULTS } from '../../platform/settings.js';
import { temporalClient } from '../../platform/temporal.js';
import { temporalSecurity } from '../../platform/temporal-security.js';

/** Lets a command run the activities' own code, with the user's rights and outside any workflow. */
export function contextFor(kube: Kube, kind: Kind, { metadata, status }: Managed): ControllerContext {
  const id = workflowId({ kind: kind.kind, namespace: metadata.namespace, name: metadata.name });
  const providers = { environment: 'default', namespace: status?.namespace ?? '' };
  const temporalAddress = process.env.TEMPORAL_ADDRESS || TEMPORAL_DEFAULTS.temporalAddress;
  const temporalNamespace = process.env.TEMPORAL_NAMESPACE || TEMPORAL_DEFAULTS.temporalNamespace;
  return {
    kube,
    temporal: temporalClient({ temporalAddress, temporalNamespace, temporalSecurity: temporalSecurity() }),
    settings: { providers, allowClusterScoped: false },
    log: pino({ level: 'silent' }),
    run: { runId: '', ...status?.workflow, id, type: kind.workflows.remove },
  };
}

export function ownerFor(kube: Kube, kind: Kind, object: Managed): Owner {
  return new Owner(kind, object, contextFor(kube, kind, object));
}
