import { z } from 'zod';
import { APP_ROLE, APP_ROLE_RULES, authorPolicies } from './app-rights.js';
import { defineKind, type Managed } from './kind.js';
import { configMaps, deployments, RBAC_GROUP, resource, services } from './objects.js';
import { commonStatus, duration, failurePolicy, keptStatus } from './schema.js';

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

const link = z.object({ namespace: z.string(), name: z.string(), revision: z.string() });

const status = z
  .object({
    ...commonStatus.shape,
    phase: z.string().describe('Installing, Running, Error, Configuring, Degraded, Terminating or Terminated.'),
    inventory: z
      .array(keptStatus.shape.inventory.unwrap().element.extend({ service: z.string().optional() }))
      .describe('What the provisioners have applied. Each object is recorded before it is created.'),
    packages: z.array(pin).describe('The packages that last ran, in order. Removal runs exactly these.'),
    appliedInput: z.string().describe('The digest of the spec that is in effect.'),
    warnings: z.array(z.string()).describe('What the provisioners last warned of.'),
    links: z.array(link).describe('The Apps that this one links to.'),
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

/** An App as people write it. */
export interface AppDocument {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  spec: AppSpec;
}

export const apps = defineKind<App>({
  group: GROUP,
  version: 'v1',
  kind: 'App',
  plural: 'apps',
  scope: 'Namespaced',
  description: 'An application that is installed, updated, linked and removed by npm packages.',
  spec,
  status,
  workflows: { apply: 'createApp', remove: 'removeApp' },
  keeps: [configMaps, deployments, services, resource('apps/v1', 'StatefulSet')],
  rights: [
    { apiGroups: [''], resources: ['serviceaccounts/token'], verbs: ['create'] },
    { apiGroups: [RBAC_GROUP], resources: ['rolebindings'], verbs: ['get', 'create', 'delete'] },
  ],
  clusterRoles: { [APP_ROLE]: APP_ROLE_RULES },
  policies: authorPolicies(GROUP),
  inheritedFinalizers: ['finalizer.app.codezero.io'],
});

export const APP_KINDS = {};
