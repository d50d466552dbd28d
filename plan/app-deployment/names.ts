// An Operation's AppDeployments, their Jobs and their pods are named after its ID. People know them by their application.
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import type { Managed } from '../../api/kind.js';
import { ANNOTATION } from '../../api/labels.js';
import { describeRef, type ObjectRef } from '../../api/workflows.js';
import { operationOf } from './holds.js';

export interface ApplicationName {
  operation: string;
  application: string;
}

/** Undefined unless the object is an AppDeployment that is part of an Operation. */
export function applicationNameOf(object: Managed): ApplicationName | undefined {
  const operation = object.kind === appDeployments.kind ? operationOf(object as AppDeployment)?.name : undefined;
  const application = object.metadata.annotations?.[ANNOTATION.application];
  return operation && application ? { operation, application } : undefined;
}

/** `operation/pr-1/tofu`, as the commands take it. */
export function applicationPath({ operation, application }: ApplicationName): string {
  return `operation/${operation}/${application}`;
}

/** `Operation shop/pr-1/tofu`, as Temporal shows it. */
export function applicationLabel(
  namespace: ObjectRef['namespace'],
  { operation, application }: ApplicationName,
): string {
  return describeRef({ kind: 'Operation', namespace, name: `${operation}/${application}` });
}

const JOB_OR_POD = /\b(Job|pod) (plan|provision|teardown)-[0-9a-f]{32}[-.a-z0-9]*[a-z0-9]/g;

/** Calls an application's Job `tofu/provision`, which `windlass logs` takes as a step. Other objects' messages stay as they are. */
export function withoutOperationId(object: Managed, message: string): string {
  const { application } = applicationNameOf(object) ?? {};
  if (!application) return message;
  return message.replace(JOB_OR_POD, (_, kind: string, role: string) =>
    kind === 'Job' ? `Job ${application}/${role}` : 'a pod',
  );
}

/** For a message that lists other AppDeployments of the same Operation. */
export function withApplicationNames(app: AppDeployment, message: string): string {
  return applicationNameOf(app) ? message.replaceAll(`${app.spec.opId}-`, '') : message;
}
