import type { z } from 'zod';
import type { Manifest } from './manifests/manifest.js';
import type { KubeObject, Metadata, PolicyRule, Resource } from './objects.js';
import type { CommonStatus } from './schema.js';
import type { Step, Steps } from './steps/step.js';
import type { ObjectRef } from './workflows.js';

/** A resource of one of Windlass's kinds. */
export interface Managed<Spec = unknown, Status extends CommonStatus = CommonStatus> {
  apiVersion: string;
  kind: string;
  metadata: Metadata & { generation: number };
  spec: Spec;
  status?: Status;
}

/** The names of the steps that an object's status can record. */
export type StepOf<T extends Managed> = NonNullable<NonNullable<T['status']>['work']>['step'];

/** What it takes to install a kind. */
interface Format {
  group: string;
  version: string;
  kind: string;
  plural: string;
  scope: 'Namespaced' | 'Cluster';
  description: string;
  spec: z.ZodType;
  status?: z.ZodType;
  crd?: {
    labels?: Record<string, string>;
    shortNames?: string[];
    categories?: string[];
    columns?: object[];
    selectableFields?: object[];
  };
  /** What Windlass needs for this kind, beyond the kind itself and running Jobs. */
  rights: PolicyRule[];
  /** What a watcher that runs by itself needs, besides the right to watch. */
  watcherRights?: PolicyRule[];
  /** ClusterRoles that are installed with the kind, and that Windlass may grant without holding them. */
  clusterRoles?: Record<string, PolicyRule[]>;
  /** What Windlass creates on an author's behalf, and so what an author must be allowed to create. */
  authorMustCreate?: { group: string; resource: string };
  /** It makes objects from templates, as a service account that its author names. The garbage collector deletes them. */
  stampsObjects?: boolean;
  /** Windlass itself creates and deletes its objects, and people only read them. */
  isWrittenByWindlass?: boolean;
  /** Further admission policies, with their bindings and the roles that they ask for. */
  policies?: Manifest[];
}

interface Driven extends Format {
  status: z.ZodType;
  /** The workflow types that carry the object out, and that remove it. A predicate may choose `update` over `apply`. */
  workflows: { apply: string; update?: string; remove: string };
  steps: Steps & { upkeep: Step };
  /** Names the Jobs that it runs, if any, as `jobName` does. `count` starts at 1. */
  jobName?: (role: string, owner: string, count: number, indexed: boolean) => string;
  /** The kinds of object that it keeps in place, and that are watched for that. */
  keeps: Resource<KubeObject>[];
  /** What it keeps may outlast it on purpose, so none of that is ever swept as an orphan. */
  leavesObjects?: boolean;
  /** A CEL expression over `params`, the object: true while it owes a teardown. Its namespace cannot be deleted then. */
  owesTeardown?: string;
  /** Finalizers of the operator that first defined the kind. They are honoured and removed like our own. */
  inheritedFinalizers: string[];
}

interface Data<T> extends Format {
  /** The object whose workflow acts on this one, and writes its status. That object need not exist. */
  belongsTo?(object: T): ObjectRef;
}

/** Any kind that Windlass installs. */
export type Definition = Format & Resource<KubeObject>;

/** A kind whose objects have workflows. */
export type Kind<T extends Managed = Managed> = Driven & Resource<T>;

/** A kind that only the workflows of other objects read, such as a template. */
export type DataKind<T extends KubeObject = KubeObject> = Data<T> & Resource<T>;

/** One definition gives a kind's client type, CRD, admission policy and RBAC. */
export function defineKind<T extends Managed>(definition: Driven): Kind<T> {
  return { ...definition, apiVersion: `${definition.group}/${definition.version}` };
}

export function defineDataKind<T extends KubeObject>(definition: Data<T>): DataKind<T> {
  return { ...definition, apiVersion: `${definition.group}/${definition.version}` };
}

/** How to delete an object so that it is gone only once all that it has made is. */
export function deleteOptionsFor({ stampsObjects }: Definition): object {
  return stampsObjects ? { propagationPolicy: 'Foreground' } : {};
}

/** The namespace of an object's Jobs, revisions and other objects. */
export function homeOf({ metadata, status }: Managed): string | undefined {
  return metadata.namespace ?? status?.namespace;
}
