import type { z } from 'zod';
import type { KubeObject, Metadata, PolicyRule, Resource } from './objects.js';
import type { CommonStatus } from './schema.js';

/** A resource of one of Windlass's kinds. */
export interface Managed<Spec = unknown, Status extends CommonStatus = CommonStatus> {
  apiVersion: string;
  kind: string;
  metadata: Metadata & { generation: number };
  spec: Spec;
  status?: Status;
}

interface KindDefinition {
  group: string;
  version: string;
  kind: string;
  plural: string;
  scope: 'Namespaced' | 'Cluster';
  description: string;
  spec: z.ZodType;
  status: z.ZodType;
  crd?: { labels?: Record<string, string>; columns?: object[]; selectableFields?: object[] };
  /** The workflow types that carry the object out, and that remove it. */
  workflows: { apply: string; remove: string };
  /** Names the Jobs that it runs, as `jobName` does. `count` starts at 1. */
  jobName: (role: string, owner: string, count: number, indexed: boolean) => string;
  /** The kinds of object that it keeps in place, and that are watched for that. */
  keeps: Resource<KubeObject>[];
  /** What Windlass needs for this kind, beyond the kind itself and running Jobs. */
  rights: PolicyRule[];
  /** ClusterRoles that are installed with the kind, and that Windlass may grant without holding them. */
  clusterRoles?: Record<string, PolicyRule[]>;
  /** What Windlass creates on an author's behalf, and so what an author must be allowed to create. */
  authorMustCreate?: { group: string; resource: string };
  /** Finalizers of the operator that first defined the kind. They are honoured and removed like our own. */
  inheritedFinalizers: string[];
}

export type Kind<T extends Managed = Managed> = KindDefinition & Resource<T>;

/** One definition gives a kind's client type, CRD, admission policy and RBAC. */
export function defineKind<T extends Managed>(definition: KindDefinition): Kind<T> {
  return { ...definition, apiVersion: `${definition.group}/${definition.version}` };
}

/** The namespace of an object's Jobs, revisions and other objects. */
export function homeOf({ metadata, status }: Managed): string | undefined {
  return metadata.namespace ?? status?.namespace;
}
