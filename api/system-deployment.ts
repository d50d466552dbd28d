import { z } from 'zod';
import { defineDataKind, type Managed } from './kind.js';
import { NAME_PATTERN } from './names.js';
import type { Container, PodSpec } from './objects.js';
import { commonStatus, duration, rules } from './schema.js';

/** These limits keep a System's status well within what Kubernetes stores in one object. */
export const SYSTEM_LIMITS = { componentsPerVersion: 500, cronsPerVersion: 100, running: 1000, versions: 1000 };

/** A field of a pod that is passed on as written, and judged by a dry run. */
function passedOn<T>(schema: z.ZodType = z.looseObject({})): z.ZodOptional<z.ZodType<T, T>> {
  return (schema as z.ZodType<T, T>).optional();
}
const listOf = (shape: z.ZodRawShape = {}): z.ZodType => z.array(z.looseObject(shape));

const name = (length: number): z.ZodString => z.string().max(length).regex(NAME_PATTERN);
export const versionName = name(63);
export const hostName = name(189);

const path = z.string().max(1024);

const component = z.object({
  image: z.string().min(1),
  port: z.int().min(1).max(65535).default(8080).describe('Where it serves HTTP. It is also given as $PORT.'),
  replicas: z.int32().min(1).default(1).describe('The highest count among the live versions wins.'),
  command: z.array(z.string()).optional(),
  args: z.array(z.string()).optional(),
  workingDir: z.string().optional(),
  imagePullPolicy: z.string().optional(),
  env: passedOn<Container['env']>(listOf({ name: z.string(), value: z.string().optional() })),
  envFrom: passedOn<Container['envFrom']>(listOf()),
  resources: passedOn<Container['resources']>(),
  readinessProbe: passedOn<Container['readinessProbe']>().describe('By default, that the port accepts connections.'),
  livenessProbe: passedOn<Container['livenessProbe']>(),
  startupProbe: passedOn<Container['startupProbe']>(),
  securityContext: passedOn<Container['securityContext']>(),
  volumeMounts: passedOn<Container['volumeMounts']>(listOf({ name: z.string(), mountPath: z.string() })),
  volumes: passedOn<PodSpec['volumes']>(listOf({ name: z.string() })),
  imagePullSecrets: passedOn<PodSpec['imagePullSecrets']>(listOf({ name: z.string() })),
  serviceAccountName: z.string().optional(),
  nodeSelector: z.record(z.string(), z.string()).optional(),
  tolerations: passedOn<PodSpec['tolerations']>(listOf()),
});

const route = z.object({
  pathPrefix: path.default('/').describe('Whole segments. The longest match wins, and the path is passed on whole.'),
  component: z.string().max(63),
});

const cron = z.object({
  schedule: z.string().max(256).describe('Five cron fields, or six with seconds first.'),
  timeZone: z.string().max(64).optional().describe('An IANA name. By default UTC.'),
  component: z.string().max(63),
  path: path.default('/').describe('Where the POST goes.'),
  timeout: duration('1s', '1h').default('5m').describe('How long one call may take.'),
});

const app = z.object({
  components: z.record(z.string(), component).meta({ minProperties: 1, maxProperties: 500 }),
  adapters: z
    .object({
      http: z.array(route).max(500).optional(),
      cron: z.array(cron).max(100).optional(),
      stateStore: z
        .object({ scope: z.enum(['App', 'Version']).default('App').describe('App shares state across versions.') })
        .optional(),
    })
    .optional(),
});

const unchanging = (field: string): Parameters<typeof rules>[0] => ({
  rule: `self.${field} == oldSelf.${field}`,
  message: 'cannot be changed. Create a SystemDeployment with a new version',
  fieldPath: `.${field}`,
});

const spec = z
  .object({
    system: name(253).describe('The System, in this namespace.'),
    version: versionName,
    deprecated: z.boolean().default(false).describe('Drains it and answers 410. The only field that can change.'),
    apps: z.record(z.string(), app).meta({ minProperties: 1, maxProperties: 200 }),
  })
  .meta(rules(...['system', 'version', 'apps'].map(unchanging)));

const status = z
  .object({
    ...commonStatus.pick({ observedGeneration: true, conditions: true, workflow: true, handledRetry: true }).shape,
    phase: z.string().describe('Pending, Deploying, Ready, Degraded, Draining, Deprecated, Suspended or Failed.'),
    deployed: z.array(z.string()).describe('The components that this version brought.'),
    reused: z.array(z.string()).describe('The components that another version brought.'),
    apps: z.record(z.string(), z.string()).describe('For each app, the version that last changed it.'),
    comparedWith: z.string().describe('The UID of the version before it, from which `apps` follows.'),
    url: z.string(),
  })
  .partial();

export type Component = z.output<typeof component>;
export type CronAdapter = z.output<typeof cron>;
export type SystemApp = z.output<typeof app>;
export type SystemDeploymentSpec = z.input<typeof spec>;
export type SystemDeploymentStatus = z.output<typeof status>;
export type SystemDeployment = Managed<z.output<typeof spec>, SystemDeploymentStatus>;

export const systemDeployments = defineDataKind<SystemDeployment>({
  group: 'windlass.dev',
  version: 'v1alpha1',
  kind: 'SystemDeployment',
  plural: 'systemdeployments',
  scope: 'Namespaced',
  description: 'One version of a System: its apps, their components and their adapters.',
  spec,
  status,
  crd: {
    columns: [
      { name: 'System', type: 'string', jsonPath: '.spec.system' },
      { name: 'Version', type: 'string', jsonPath: '.spec.version' },
      { name: 'URL', type: 'string', jsonPath: '.status.url' },
    ],
    selectableFields: [{ jsonPath: '.spec.system' }],
  },
  rights: [],
  authorMustCreate: { group: 'apps', resource: 'deployments' },
  belongsTo: ({ metadata, spec: { system } }) => ({ kind: 'System', namespace: metadata.namespace, name: system }),
});
