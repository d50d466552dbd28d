import { z } from 'zod';
import { defineKind, type Kind, type Managed } from './kind.js';
import { providerJobName } from './provider-names.js';
import {
  clusterRoleBindings,
  type Container,
  deployments,
  type PodSpec,
  RBAC_GROUP,
  roleBindings,
  serviceAccounts,
  services,
} from './objects.js';
import { commonStatus, failurePolicy, keptStatus, keyedBy, rules, workOf } from './schema.js';
import { type StepName, STEPS } from './steps/provider.js';

/** The variables that every provider gets, and the field of its pod that each holds. */
export const POD_VARIABLES = {
  POD_NAME: 'metadata.name',
  POD_NAMESPACE: 'metadata.namespace',
  POD_IP: 'status.podIP',
  POD_SERVICE_ACCOUNT_NAME: 'spec.serviceAccountName',
};

/** `ignore` makes Windlass leave the provider alone. `reconcile` asks for one look, and is removed. */
export const OPERATION_ANNOTATION = 'openmcp.cloud/operation';

/** The ClusterRole that every running provider is given, in the provider namespace only. */
export const LEADER_ELECTION_ROLE = 'windlass-provider-leader-election';

const reserved = Object.keys(POD_VARIABLES);
const variable = z.object({
  name: z
    .string()
    .min(1)
    .max(1024)
    .meta(rules({ rule: `!(self in ${JSON.stringify(reserved)})`, message: `Windlass sets ${reserved.join(', ')}` })),
  value: z.string().optional(),
});

/** A part of a pod that is passed on as written, and judged by a dry run. */
function podPart<T>(shape: z.ZodRawShape = {}): z.ZodType<T, T> {
  return z.looseObject(shape) as unknown as z.ZodType<T, T>;
}
type Item<List> = NonNullable<List> extends (infer Element)[] ? Element : never;

const spec = z.object({
  image: z.string().min(1).describe('Run once with `init`, and then kept running with `run`.'),
  imagePullSecrets: z
    .array(z.object({ name: z.string().optional() }))
    .optional()
    .describe('Secrets in the provider namespace.'),
  initCommand: z.array(z.string()).optional().describe('The first arguments of the init Job, instead of `init`.'),
  runCommand: z.array(z.string()).optional().describe('The first arguments of the Deployment, instead of `run`.'),
  env: z.array(variable).max(1000).meta(keyedBy('name')).optional(),
  verbosity: z.enum(['DEBUG', 'INFO', 'ERROR', 'debug', 'info', 'error']).default('INFO'),
  extraVolumes: z
    .array(podPart<Item<PodSpec['volumes']>>({ name: z.string() }))
    .meta(keyedBy('name'))
    .optional(),
  extraVolumeMounts: z
    .array(podPart<Item<Container['volumeMounts']>>({ name: z.string(), mountPath: z.string() }))
    .meta(keyedBy('mountPath'))
    .optional(),
  runReplicas: z.int32().min(1).default(1).describe('Above one, the provider gets --leader-elect=true.'),
  topologySpreadConstraints: z
    .array(podPart<Item<PodSpec['topologySpreadConstraints']>>({ topologyKey: z.string() }))
    .meta(keyedBy('topologyKey'))
    .optional()
    .describe("Their label selectors are set to match the provider's pods."),
  metrics: z
    .object({
      disabled: z.boolean().default(false),
      path: z.string().optional().describe('By default /metrics.'),
      port: z.int().min(0).max(65535).optional().describe('By default 8080.'),
    })
    .optional()
    .describe('When present and not disabled, adds the metrics flags and a Service.'),
  resources: podPart<NonNullable<Container['resources']>>().optional().describe('For both containers.'),
  securityContext: podPart<NonNullable<Container['securityContext']>>().optional().describe('For both containers.'),
  readinessProbe: podPart<NonNullable<Container['readinessProbe']>>().optional(),
  livenessProbe: podPart<NonNullable<Container['livenessProbe']>>().optional(),
  minReadySeconds: z
    .int()
    .min(0)
    .max(300)
    .default(5)
    .describe('How long a new pod must stay up to count as available.'),
  ...failurePolicy.shape,
});

const settings = z.object({ environment: z.string(), namespace: z.string(), clusterRole: z.string().optional() });

const status = z
  .object({
    ...commonStatus.shape,
    work: workOf<StepName>(),
    ...keptStatus.shape,
    phase: z.string().describe('Progressing, Ready or Uninstalling.'),
    serving: z
      .object({ image: z.string(), generation: z.int().optional() })
      .describe('The last version that became available.'),
    settings: settings.describe('The settings of the worker that was started last.'),
    inherited: z.boolean().describe('Its Deployment was found running, so a failure never removes it.'),
    initInput: z.string().describe('The digest of what the last successful init saw.'),
    appliedInput: z.string().describe('The digest of the version that is serving.'),
    webhookSecret: z
      .object({ candidates: z.array(z.string()), found: z.string().optional() })
      .describe('The Secrets that are mounted for a webhook if they exist, and the first that does.'),
    metrics: z.object({ serviceRef: z.object({ name: z.string(), namespace: z.string() }).optional() }),
    resources: z
      .array(z.object({ group: z.string(), version: z.string(), kind: z.string() }))
      .describe('The kinds that a ServiceProvider serves. The provider itself writes this.'),
  })
  .partial();

export type ProviderSettings = z.output<typeof settings>;
/** A spec as people write it, before defaults. */
export type ProviderSpec = z.input<typeof spec>;
export type ProviderStatus = z.output<typeof status>;
export type Provider = Managed<z.output<typeof spec>, ProviderStatus>;

const KEEP = ['get', 'list', 'watch', 'create', 'patch', 'delete'];

function providerKind(kind: string, description: string): Kind<Provider> {
  return defineKind<Provider>({
    group: 'openmcp.cloud',
    version: 'v1alpha1',
    kind,
    plural: `${kind.toLowerCase()}s`,
    scope: 'Cluster',
    description,
    spec,
    status,
    crd: {
      labels: { 'openmcp.cloud/cluster': 'platform' },
      columns: [
        { name: 'Serving', type: 'string', jsonPath: '.status.serving.image' },
        // The format has no phase for a failure.
        { name: 'Stalled', type: 'string', jsonPath: '.status.conditions[?(@.type=="Stalled")].reason' },
      ],
      selectableFields: [{ jsonPath: '.status.phase' }],
    },
    workflows: { apply: 'deployProvider', remove: 'removeProvider' },
    steps: STEPS,
    jobName: (_role, name, count) => providerJobName({ kind, name }, count),
    keeps: [serviceAccounts, roleBindings, clusterRoleBindings, deployments, services],
    rights: [
      { apiGroups: [''], resources: ['namespaces'], verbs: ['create'] },
      { apiGroups: [''], resources: ['serviceaccounts', 'services'], verbs: KEEP },
      // To ask, as a ServiceProvider, whether objects of its kinds remain.
      { apiGroups: [''], resources: ['serviceaccounts'], verbs: ['impersonate'] },
      { apiGroups: ['apps'], resources: ['deployments'], verbs: KEEP },
      { apiGroups: [RBAC_GROUP], resources: ['rolebindings', 'clusterrolebindings'], verbs: KEEP },
      // Only to remove the one that openMCP's operator leaves.
      { apiGroups: [RBAC_GROUP], resources: ['roles'], verbs: ['get', 'delete'] },
    ],
    // To see whether the Secret of a provider's webhook exists.
    watcherRights: [{ apiGroups: [''], resources: ['secrets'], verbs: ['get'] }],
    clusterRoles: {
      [LEADER_ELECTION_ROLE]: [
        { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['get', 'create', 'update'] },
        { apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] },
      ],
    },
    inheritedFinalizers: ['openmcp.cloud/finalizer'],
  });
}

export const PROVIDER_KINDS = {
  ClusterProvider: providerKind('ClusterProvider', 'A controller that provides clusters: initialised, then run.'),
  ServiceProvider: providerKind('ServiceProvider', 'A controller that provides a service: initialised, then run.'),
  PlatformService: providerKind('PlatformService', 'A controller of the platform itself: initialised, then run.'),
};
