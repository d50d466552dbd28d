import type { AppDeploymentStatus } from '../../api/app-deployment.js';
import { type ApplicationStatus, type Operation, operations } from '../../api/operation.js';
import type { Found } from '../../inspect/target.js';
import type { Output } from '../contract.js';

type Published = Pick<ApplicationStatus, 'outputs' | 'secretOutputs'>;

/** An Operation has those of its applications. Of a secret one, only the Secret's name is known. */
export function outputsOf({ kind, object }: Found): Output[] {
  if (kind !== operations) return listed((object.status ?? {}) as AppDeploymentStatus);
  return ((object as Operation).status?.applications ?? []).flatMap((application) =>
    listed(application).map((output) => ({ ...output, application: application.name })),
  );
}

function listed({ outputs = {}, secretOutputs }: Published): Output[] {
  return [
    ...Object.entries(outputs).map(([name, value]) => ({
      name,
      value: typeof value === 'string' ? value : JSON.stringify(value),
    })),
    ...(secretOutputs?.keys ?? []).map((name) => ({ name, secret: secretOutputs?.secretName })),
  ];
}
