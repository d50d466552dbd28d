// Built-in Kubernetes kinds as they are on the wire, and where each is served.
import type * as k8s from '@kubernetes/client-node';

/** The library's models hold Dates where the wire has strings. */
export type Wire<T> = T extends Date ? string : T extends object ? { [K in keyof T]: Wire<T[K]> } : T;

export type Metadata = Wire<k8s.V1ObjectMeta> & { name: string; uid: string; resourceVersion: string };

type Stored<T> = Omit<Wire<T>, 'metadata'> & { metadata: Metadata };

export interface KubeObject {
  apiVersion?: string;
  kind?: string;
  metadata: Metadata;
}

export interface Resource<T> {
  apiVersion: string;
  kind: string;
  plural: string;
  /** Namespaced unless it says otherwise. */
  scope?: 'Namespaced' | 'Cluster';
  /** Never set. It carries the object's type. */
  object?: T;
}

export type Condition = Wire<k8s.V1Condition>;
export type Container = Wire<k8s.V1Container>;
export type ContainerStatus = Wire<k8s.V1ContainerStatus>;
export type DeploymentSpec = Wire<k8s.V1DeploymentSpec>;
export type EnvVar = Wire<k8s.V1EnvVar>;
export type JobSpec = Wire<k8s.V1JobSpec>;
export type PodSpec = Wire<k8s.V1PodSpec>;
export type PolicyRule = Wire<k8s.V1PolicyRule>;
export type ServiceSpec = Wire<k8s.V1ServiceSpec>;

export type ConfigMap = Stored<k8s.V1ConfigMap>;
export type ControllerRevision = Stored<k8s.V1ControllerRevision>;
export type Deployment = Stored<k8s.V1Deployment>;
export type Event = Stored<k8s.CoreV1Event>;
export type Job = Stored<k8s.V1Job>;
export type Lease = Stored<k8s.V1Lease>;
export type Namespace = Stored<k8s.V1Namespace>;
export type Pod = Stored<k8s.V1Pod>;
export type ResourceQuota = Stored<k8s.V1ResourceQuota>;
export type Secret = Stored<k8s.V1Secret>;
export type Service = Stored<k8s.V1Service>;

export function resource<T = KubeObject>(apiVersion: string, kind: string, plural?: string): Resource<T> {
  return { apiVersion, kind, plural: plural ?? `${kind.toLowerCase()}s` };
}

export function clusterResource<T = KubeObject>(apiVersion: string, kind: string, plural?: string): Resource<T> {
  return { ...resource<T>(apiVersion, kind, plural), scope: 'Cluster' };
}

export const configMaps = resource<ConfigMap>('v1', 'ConfigMap');
export const controllerRevisions = resource<ControllerRevision>('apps/v1', 'ControllerRevision');
export const deployments = resource<Deployment>('apps/v1', 'Deployment');
export const events = resource<Event>('v1', 'Event');
export const jobs = resource<Job>('batch/v1', 'Job');
export const leases = resource<Lease>('coordination.k8s.io/v1', 'Lease');
export const namespaces = clusterResource<Namespace>('v1', 'Namespace');
export const pods = resource<Pod>('v1', 'Pod');
export const resourceQuotas = resource<ResourceQuota>('v1', 'ResourceQuota');
export const secrets = resource<Secret>('v1', 'Secret');
export const serviceAccounts = resource('v1', 'ServiceAccount');
export const services = resource<Service>('v1', 'Service');

export const RBAC_GROUP = 'rbac.authorization.k8s.io';
export const roles = resource(`${RBAC_GROUP}/v1`, 'Role');
export const roleBindings = resource(`${RBAC_GROUP}/v1`, 'RoleBinding');
export const clusterRoles = clusterResource(`${RBAC_GROUP}/v1`, 'ClusterRole');
export const clusterRoleBindings = clusterResource(`${RBAC_GROUP}/v1`, 'ClusterRoleBinding');

type AnyCondition = Pick<Condition, 'type' | 'status'> & Partial<Condition>;

/** The first condition in an object's status that is of one of these types and is true. */
export function trueCondition(
  object: { status?: { conditions?: AnyCondition[] | null } } | undefined,
  ...types: string[]
): AnyCondition | undefined {
  return object?.status?.conditions?.find(({ type, status }) => types.includes(type) && status === 'True');
}
