import { appDeployments } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import { operations } from '../../api/operation.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import { holdsOn, operationOf } from '../../plan/app-deployment/holds.js';
import { isRestored } from '../../plan/restore.js';
import type { AppOwner } from './neighbours.js';

/**
 * The garbage collector can delete an Operation's AppDeployment before the Operation has had its say: in a foreground
 * deletion, and when a restore has brought back a reference to a UID that is no more. Nobody asked for a teardown then.
 */
export async function followOperation(owner: AppOwner): Promise<void> {
  const { object: app, records: kube } = owner;
  const reference = operationOf(app);
  if (!reference || !isDeleted(app) || isAbandoned(app)) return;
  const found = await kube.get(operations, owner.beside(reference.name));
  const operation = found?.metadata.uid === reference.uid ? found : undefined;
  const annotate = async (annotations: Record<string, string | null>): Promise<void> => {
    const patch = { metadata: { resourceVersion: app.metadata.resourceVersion, annotations } };
    app.metadata = (await kube.merge(appDeployments, owner.ref, patch)).metadata;
  };

  if (operation) {
    if (isAbandoned(operation)) await annotate({ [ANNOTATION.abandon]: 'true' });
    else if (isSuspended(operation) && !holdsOn(app).includes('suspended'))
      await annotate({ [ANNOTATION.held]: 'suspended' });
  } else if (isRestored(app)) {
    await annotate({ [ANNOTATION.abandon]: 'true' });
    owner.announce('Abandoned', `It was restored without the Operation ${reference.name} that it names as its owner`);
  } else if (holdsOn(app).length > 0) {
    await annotate({ [ANNOTATION.held]: null });
  }
}
