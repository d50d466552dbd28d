import { z } from 'zod';
import { APP_ROLE, APP_ROLE_RULES, authorPolicies } from './app-rights.js';
import { defineKind, type Managed } from './kind.js';
import { configMaps, deployments, RBAC_GROUP, resource, services } from './objects.js';
import { commonStatus, duration, failurePolicy, keptStatus, workOf } from './schema.js';
import { type StepName, STEPS } from './steps/app.js';

const GROUP = 'system.codezero.io';

export const APP_LABEL = {
  edition: `${GROUP}/edition`,
  /** Followed by an interface's name, with the value `true`. */
  interfacePrefix: `${GROUP}/interface-`,
  /** These two, and the edition, are on what a provisioner applies. */
  app: `${GROUP}/app`,
  id: `${GROUP}/id`,
} as const;

export const APP_ANNOTATION = {
  display: `${GROUP}/display`,
  description: `${GROUP}/description`,
  iconUrl: `${GROUP}/iconUrl`,
  appId: `${GROUP}/appId`,
  /** `true` asks for one update, and is removed. */
  updateSignal: `${GROUP}/update-signal`,
  /** `true` leaves the App to `windlass app … --direct`: the watcher starts nothing for it. */
  direct: 'windlass.dev/direct',
} as const;

/** A provisioner's part of the spec. Apart from these keys, it is the package's to define. */
export interface ProvisionerSpec {
  /** `name` or `name@range`. By default `@provisioner/<name of the App, or of the service>`. */
  package?: string;
  /** Further provisioners, each `{name: spec}`. They run in order before this one, and are removed in reverse. */
  services?: Record<string, ProvisionerSpec | null>[];
  /** `false` makes the App Running although this provisioner's pods are not ready. */
  wait?: unknown;
  /** Removal options. Windlass itself reads `keep-vol` (by default true) and `force` (false). */
  deprovision?: Record<string, unknown>;
  [key: string]: unknown;
}

/** A value of more than one type, which a structural schema cannot describe. */
function anyValue<T>(description: string): z.ZodType<T, T> {
  return z.unknown().meta({ description, 'x-kubernetes-preserve-unknown-fields': true }) as z.ZodType<T, T>;
}

const route = z.looseObject({
  type: z.enum(['http', 'tcp']),
  targetService: z.string().min(1),
  targetPort: z.int().min(0).max(65535).optional(),
  disabled: z.boolean().optional(),
  private: z.boolean().optional(),
  http: z.looseObject({ prefix: z.string().optional(), rewrite: z.string().optional() }).optional(),
  tcp: z
    .looseObject({
      name: z.string().optional(),
      port: z.int().min(0).max(65535).optional(),
      strictPort: z.boolean().optional(),
    })
    .optional(),
});

const spec = z.looseObject({
  provisioner: anyValue<ProvisionerSpec | 'ignore'>('The package and its settings, or the word `ignore`.').optional(),
  routes: z.array(route).optional().describe('How the App is reached from outside the cluster.'),
  services: anyValue<Record<string, unknown> | Record<string, unknown>[]>('The interfaces it offers.').optional(),
  navstation: anyValue<unknown>('Whether the App has a settings page.').optional(),
  marina: z.looseObject({}).optional().describe('How the App is launched.'),
  answersSecret: z
    .string()
    .min(1)
    .max(253)
    .optional()
    .describe("A Secret in the App's namespace, whose keys reach the provisioners as secret answers."),
  allowCallsFrom: z
    .array(z.string().min(1).max(63))
    .max(1000)
    .optional()
    .describe('Other namespaces whose Apps may find, call and link to this one. `*` is every namespace.'),
  ...failurePolicy.shape,
  timeout: duration('1s', '24h').default('10m').describe('How long one run of a provisioner may take.'),
});

const pin = z.object({
  service: z.string().describe('The name under which it runs: that of a service, or of the App.'),
  requested: z.string().describe('What the spec asked for.'),
  name: z.string(),
  version: z.string(),
  source: z.enum(['bundled', 'registry', 'folder']),
  integrity: z.string().optional(),
});

const installed = pin.extend({
  revision: z.string().describe('The ControllerRevision of the spec with which it last ran.'),
  created: z.boolean().optional().describe('Its create action has finished.'),
  finished: z.string().optional().describe('The ID of the step that it has finished, if that was its last run.'),
});

const address = z.object({ namespace: z.string(), name: z.string() });
const link = address.extend({ revision: z.string() });

const entry = keptStatus.shape.inventory.unwrap().element.extend({
  service: z.string().optional().describe('The provisioner that applied it.'),
  step: z.string().optional().describe('The ID of the step that last applied it.'),
  found: z.boolean().optional().describe('It was there before this App, so a failure never removes it.'),
  linkTo: link.optional().describe('It holds the data of the link to this App.'),
});

const work = workOf<StepName>().extend({
  waitsFor: z.string().optional().describe('Why the last attempt could not be made. That counts as no failure.'),
  waitsOn: address.optional().describe('The App that it waits for.'),
  waits: z.int().optional(),
});

const status = z
  .object({
    ...commonStatus.shape,
    phase: z.string().describe('Installing, Running, Error, Configuring, Degraded, Terminating or Terminated.'),
    work: work.describe('The step under way.'),
    runner: z.string().describe('The activity that may act for this App. Any other stops.'),
    revision: z.string().describe('The ControllerRevision of the last spec that began to be applied.'),
    inventory: z.array(entry).describe('What the provisioners have applied. Each is recorded before it is created.'),
    packages: z.array(installed).describe('The packages that have run, in order. Removal runs exactly these.'),
    appliedInput: z.string().describe('The digest of the spec that is in effect.'),
    inherited: z.boolean().describe('It was restored or taken over, so a failure never removes it.'),
    answerSecrets: z
      .array(z.string())
      .describe('The Secrets of answers that have been used, and not yet cleared away.'),
    warnings: z.array(z.string()).describe('What the provisioners last warned of.'),
    links: z.array(link).describe('The Apps that this one links to.'),
    linking: z.boolean().describe('It has links. Targets select their consumers by this.'),
    linkedBy: z.array(link).describe('The Apps whose links this one has applied.'),
  })
  .partial();

/** A spec as people write it, before defaults. */
export type AppSpec = z.input<typeof spec>;
export type AppStatus = z.output<typeof status>;
export type App = Managed<z.output<typeof spec>, AppStatus>;
export type Route = z.output<typeof route>;
/** A package at the exact version that a request resolved to. */
export type Pin = z.output<typeof pin>;
export type InstalledPackage = z.output<typeof installed>;
export type AppEntry = z.output<typeof entry>;
export type AppWork = z.output<typeof work>;
export type AppAddress = z.output<typeof address>;
/** The App at the other end of a link, and the version of the link's data. */
export type LinkState = z.output<typeof link>;

/** What an App's ControllerRevision holds. */
export interface AppRevision {
  app: AppDocument;
  /** Empty for an App that was taken over. */
  packages: Pin[];
}

/** An App as people write it. */
export interface AppDocument {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  spec: AppSpec;
}

/** Not Secrets, because watching them would take the right to list every one in the cluster. */
const KEPT = [
  configMaps,
  deployments,
  services,
  resource('apps/v1', 'StatefulSet'),
  resource('networking.k8s.io/v1', 'Ingress', 'ingresses'),
];

export const apps = defineKind<App>({
  group: GROUP,
  version: 'v1',
  kind: 'App',
  plural: 'apps',
  scope: 'Namespaced',
  description: 'An application that is installed, updated, linked and removed by npm packages.',
  spec,
  status,
  crd: {
    columns: [{ name: 'Package', type: 'string', jsonPath: '.status.packages[-1:].name', priority: 1 }],
    selectableFields: [{ jsonPath: '.status.linking' }],
  },
  workflows: { apply: 'createApp', update: 'updateApp', remove: 'removeApp' },
  steps: STEPS,
  owesTeardown: 'params.?status.?revision.hasValue()',
  keeps: KEPT,
  leavesObjects: true,
  rights: [
    { apiGroups: [''], resources: ['serviceaccounts'], verbs: ['get', 'create', 'delete', 'impersonate'] },
    { apiGroups: [''], resources: ['serviceaccounts/token'], verbs: ['create'] },
    { apiGroups: [RBAC_GROUP], resources: ['rolebindings'], verbs: ['get', 'create', 'delete'] },
    // To read the data of links, and to clear away answers that have been superseded.
    { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'delete'] },
    // To say why a pod that a provisioner waited for has crashed.
    { apiGroups: [''], resources: ['pods/log'], verbs: ['get'] },
    ...KEPT.map(({ apiVersion, plural }) => ({
      apiGroups: [apiVersion.replace(/\/?v1$/, '')],
      resources: [plural],
      verbs: ['get', 'list', 'watch'],
    })),
  ],
  clusterRoles: { [APP_ROLE]: APP_ROLE_RULES },
  policies: authorPolicies(GROUP),
  inheritedFinalizers: ['finalizer.app.codezero.io'],
});
