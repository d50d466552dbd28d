// From a user's JobSpec to the Job that is created.
import { ANNOTATION, FINALIZER, LABEL } from '../../api/labels.js';
import { ownerMarks } from '../../api/names.js';
import { type Container, type EnvVar, jobs, type JobSpec, type Metadata, type PodSpec } from '../../api/objects.js';
import type { ObjectRef } from '../../api/workflows.js';
import { Problem } from '../problem.js';

/** A Job that a kind wants run. */
export interface JobOrder {
  /** Begins the Job's name. The last Job of each role is kept. */
  role: string;
  /** Where the JobSpec is in the resource, for messages. */
  field: string;
  spec: JobSpec;
  /** Put before each container's own variables, which can then refer to them. */
  env: EnvVar[];
  timeoutMs: number;
  /** For the Job and its pods. */
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

export interface JobIdentity {
  owner: ObjectRef;
  ownerLabels?: Record<string, string>;
  namespace?: string;
  name: string;
  stepId: string;
}

export interface JobManifest {
  metadata: { name: string; namespace?: string; labels: Record<string, string>; annotations: Record<string, string> };
  spec: JobSpec;
}

// Tools that prune whatever carries their label would delete a Job that inherited it.
const TRACKING_LABEL =
  /^(applyset\.kubernetes\.io|argocd\.argoproj\.io|kapp\.k14s\.io)\/|^app\.kubernetes\.io\/instance$/;

/** Those of an owner's labels that what is made for it gets too. */
export function inheritedLabels(labels: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(labels).filter(([key]) => !TRACKING_LABEL.test(key)));
}

// Windlass has the last word on these. A container that sets any other injected name has a collision.
const REPLACED_VARIABLES = ['OPERATION_ID', 'WINDLASS_STEP_ID'];

/** Kubernetes expands `$(NAME)` in a value, and reads `$$` as `$`. */
export function literalEnv(name: string, text: string): EnvVar {
  return { name, value: text.replaceAll('$', '$$$$') };
}

export function jobManifest(
  order: JobOrder,
  { owner, ownerLabels, namespace, name, stepId }: JobIdentity,
): JobManifest {
  const { ttlSecondsAfterFinished: ttl, template, ...spec } = order.spec;
  if (!template?.spec?.containers?.length) throw new Problem(`${order.field}.template.spec.containers is empty`);
  const marks = ownerMarks(owner);
  const labels = { ...marks.labels, ...order.labels, [LABEL.role]: order.role };
  const annotations = { ...marks.annotations, ...order.annotations, [ANNOTATION.stepId]: stepId };
  const env = [literalEnv('WINDLASS_STEP_ID', stepId), ...order.env];
  const inject = (container: Container): Container =>
    withEnv(withoutLogFallback(checkQuantities(container, order.field)), env, order.field);
  return {
    metadata: {
      name,
      namespace,
      labels: { ...inheritedLabels(ownerLabels), ...labels },
      annotations: { ...annotations, ...(ttl !== undefined && { [ANNOTATION.ttl]: String(ttl) }) },
    },
    spec: {
      ...(spec.backoffLimitPerIndex === undefined && { backoffLimit: 4 }),
      podReplacementPolicy: 'Failed',
      ...spec,
      // Kubernetes then enforces the timeout, also while Windlass is down.
      activeDeadlineSeconds: Math.min(spec.activeDeadlineSeconds ?? Infinity, Math.ceil(order.timeoutMs / 1000)),
      template: {
        ...template,
        metadata: {
          ...template.metadata,
          labels: { ...template.metadata?.labels, ...labels },
          annotations: {
            ...template.metadata?.annotations,
            ...annotations,
            [ANNOTATION.containers]: template.spec.containers.map((container) => container.name).join(','),
            [ANNOTATION.initContainers]: (template.spec.initContainers ?? [])
              .flatMap(({ name: container, restartPolicy }) => (restartPolicy === 'Always' ? [] : [container]))
              .join(','),
            // Without `completions`, the pods share a queue, and the work is over when all of them have ended.
            [ANNOTATION.completions]: String(spec.completions ?? spec.parallelism ?? 1),
          },
          finalizers: [...(template.metadata?.finalizers ?? []), FINALIZER.result],
        },
        spec: {
          restartPolicy: 'Never',
          ...template.spec,
          containers: template.spec.containers.map(inject),
          initContainers: template.spec.initContainers?.map(inject),
        },
      },
    },
  };
}

/** No Job has this UID. It stands in for the one that a dry run does not give. */
const DRY_RUN_UID = '00000000-0000-4000-8000-000000000000';

/** A pod as the Job controller would submit it, for a dry run. Policies often refuse a pod that has no owner. */
export function podOf({ metadata: { name, namespace }, spec: { template } }: JobManifest): {
  metadata: Partial<Metadata> & { name: string };
  spec?: PodSpec;
} {
  const labels = {
    ...template.metadata?.labels,
    [LABEL.jobName]: name,
    'job-name': name,
    'batch.kubernetes.io/controller-uid': DRY_RUN_UID,
    'controller-uid': DRY_RUN_UID,
  };
  const ownerReferences = [{ apiVersion: jobs.apiVersion, kind: jobs.kind, name, uid: DRY_RUN_UID, controller: true }];
  return {
    metadata: { ...template.metadata, name, namespace, generateName: `${name}-`, labels, ownerReferences },
    spec: template.spec,
  };
}

/** A log in place of the termination message could pass for outputs. Windlass reads a failed container's log itself. */
function withoutLogFallback(container: Container): Container {
  const fallsBack = container.terminationMessagePolicy === 'FallbackToLogsOnError';
  return fallsBack ? { ...container, terminationMessagePolicy: 'File' } : container;
}

const QUANTITY = /^\s*[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?\s*$/;

/** The API server refuses a bad quantity too, but says neither which nor where. */
function checkQuantities(container: Container, field: string): Container {
  for (const part of ['limits', 'requests'] as const) {
    const amounts: unknown = container.resources?.[part];
    const bad = Object.entries(typeof amounts === 'object' ? (amounts ?? {}) : {}).find(
      ([, amount]) => typeof amount === 'string' && !QUANTITY.test(amount),
    );
    if (bad)
      throw new Problem(
        `${field}: resources.${part}.${bad[0]} of container ${container.name} is "${bad[1]}", not a quantity such as 500m or 1Gi`,
      );
  }
  return container;
}

function withEnv(container: Container, injected: EnvVar[], field: string): Container {
  const names = new Set(injected.map(({ name }) => name));
  const own = (container.env ?? []).filter(({ name }) => !(names.has(name) && REPLACED_VARIABLES.includes(name)));
  const collision = own.find(({ name }) => names.has(name));
  if (collision) {
    throw new Problem(
      `${field}: container ${container.name} sets ${collision.name}, which is also the name of an output`,
    );
  }
  return { ...container, env: [...injected, ...own] };
}
