import { z } from 'zod';
import { defineKind, type Managed } from './kind.js';
import { deployments } from './objects.js';
import { commonStatus, keptLogs, duration, keptStatus } from './schema.js';
import { hostName, versionName } from './system-deployment.js';
import { STEPS } from './steps/system.js';

const spec = z
  .object({
    release: versionName.optional().describe('The version that gets default traffic. Without it, none does.'),
    host: hostName.optional().describe('A host of its own, besides the default one. Versions are beneath it.'),
    keepVersions: z
      .int32()
      .min(1)
      .optional()
      .describe('Retires all but this many of the newest versions, and the current and previous release.'),
    exposeVersions: z.boolean().default(false).describe('Lets unreleased versions answer on the public listener.'),
    timeout: duration('1s', '24h').default('10m').describe("How long a version's components have to become available."),
    drainTimeout: duration('0s', '24h')
      .default('30s')
      .describe('How long requests under way may keep a deprecated version running.'),
  })
  .prefault({});

const versionRecord = z.object({
  version: z.string(),
  uid: z.string().describe('Of its SystemDeployment.'),
  state: z.enum(['Deploying', 'Publishing', 'Ready', 'Draining', 'Drained', 'Deprecated', 'Retired', 'Failed']),
  digest: z.string().optional().describe('Of its apps.'),
  since: z.string().optional().describe('When its deadline began to run.'),
  retiring: z.boolean().optional().describe('It drains because of keepVersions.'),
  retry: z.string().optional().describe('Stands for the retry annotations that have been acted on.'),
  failure: z
    .object({ reason: z.enum(['InvalidSpec', 'DeployFailed', 'Cancelled']), message: z.string(), logs: keptLogs })
    .optional(),
});

const runningComponent = z.object({
  name: z.string(),
  version: z.string().describe('The version that brought it.'),
  since: z.string().describe('When that version was created.'),
  deployment: z.string(),
});

const settings = z.object({ gatewayUrl: z.string(), gatewayPreviewUrl: z.string(), gatewayInternalUrl: z.string() });

const status = z
  .object({
    ...commonStatus.pick({
      observedGeneration: true,
      conditions: true,
      workflow: true,
      failure: true,
      blockedBy: true,
      handledRetry: true,
      notifications: true,
    }).shape,
    inventory: keptStatus.shape.inventory,
    phase: z.string().describe('Progressing, Ready, Degraded, Failed, Suspended or Removing.'),
    url: z.string(),
    release: z.string().describe('The version that has the default traffic.'),
    releases: z.array(z.object({ version: z.string(), at: z.string() })).describe('The last ten, newest first.'),
    latestVersion: z.string().describe('The newest version that is Ready.'),
    components: z.array(runningComponent),
    versions: z.array(versionRecord).describe('What the gateways route by.'),
    defaultHost: z.string(),
    host: z.string().describe('The host that it has been granted.'),
    claiming: z.string().describe('The host that it is about to take, unless another System is too.'),
    tokenDigests: z.array(z.string()).describe('Of the token of its components, and of those that it replaces.'),
    routes: z.object({
      revision: z.int(),
      digest: z.string(),
      confirmed: z.boolean().describe('Every live gateway has this revision.'),
    }),
    schedules: z.array(z.string()).describe('Its Temporal Schedules. Each is recorded before it is created.'),
    scheduled: z.boolean().describe('Exactly those Schedules exist.'),
    settings: settings.describe('The settings of the worker that was started last.'),
  })
  .partial();

export type VersionRecord = z.output<typeof versionRecord>;
export type VersionState = VersionRecord['state'];
export type RunningComponent = z.output<typeof runningComponent>;
export type GatewayUrls = z.output<typeof settings>;
export type SystemSpec = z.input<typeof spec>;
export type SystemStatus = z.output<typeof status>;
export type System = Managed<z.output<typeof spec>, SystemStatus>;

export const systems = defineKind<System>({
  group: 'windlass.dev',
  version: 'v1alpha1',
  kind: 'System',
  plural: 'systems',
  scope: 'Namespaced',
  description: 'Apps that are deployed in versions, which share their unchanged components, and released at once.',
  spec,
  status,
  crd: {
    columns: [
      { name: 'Release', type: 'string', jsonPath: '.status.release' },
      { name: 'Latest', type: 'string', jsonPath: '.status.latestVersion' },
      { name: 'URL', type: 'string', jsonPath: '.status.url' },
    ],
  },
  workflows: { apply: 'distillSystem', remove: 'removeSystem' },
  steps: STEPS,
  keeps: [deployments],
  rights: [
    { apiGroups: ['apps'], resources: ['deployments'], verbs: ['get', 'list', 'watch', 'create', 'patch', 'delete'] },
    // For the token with which its components call the gateway.
    { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'create', 'delete'] },
    // To say why a component has crashed.
    { apiGroups: [''], resources: ['pods/log'], verbs: ['get'] },
  ],
  // To see whether that Secret exists, and why its pods do not start or stop.
  watcherRights: [
    { apiGroups: [''], resources: ['secrets'], verbs: ['get'] },
    { apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch'] },
  ],
  authorMustCreate: { group: 'apps', resource: 'deployments' },
  inheritedFinalizers: [],
});
