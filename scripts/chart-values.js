// The schema of the Helm chart's values. deploy/chart/values.yaml says what each is for.
import { z } from 'zod';
import { FAMILY_NAMES } from '../dist/api/families.js';
import { REASONS } from '../dist/api/kinds.js';
import { LOG_LEVELS } from '../dist/platform/settings.js';

// Helm removes a value that is set to null, so every key is optional. Patterns are Go's, without lookaround.
const fields = (shape) => z.strictObject(shape).partial();
const text = z.string();
const texts = z.record(text, text);
const orEmpty = (pattern) => text.regex(new RegExp(`^(${pattern})?$`));
const namespace = text.regex(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/);
const objectName = orEmpty('[a-z0-9]([-.a-z0-9]*[a-z0-9])?');
const origin = orEmpty('https?://[^\\s/?#@]+');
const secretKey = fields({ secret: objectName, key: text.min(1) });

/** Passed on as written, for the API server to judge. */
const part = z.looseObject({});
const parts = z.array(part);

const placement = { resources: part, nodeSelector: texts, tolerations: parts, priorityClassName: text };

const deployment = {
  ...placement,
  replicas: z.int32().min(0),
  affinity: part,
  topologySpreadConstraints: parts,
  podLabels: texts,
  podAnnotations: texts,
  serviceAccountAnnotations: texts,
  env: z.array(z.looseObject({ name: text })),
  volumes: parts,
  volumeMounts: parts,
};

const ingress = fields({ enabled: z.boolean(), className: text, annotations: texts, hosts: z.array(text), tls: parts });
const monitoringObject = fields({ enabled: z.boolean(), labels: texts });

const values = fields({
  global: part,
  image: fields({
    repository: text.min(1),
    tag: text,
    digest: orEmpty('sha256:[0-9a-f]{64}'),
    pullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']),
  }),
  imagePullSecrets: z.array(fields({ name: objectName })),
  podSecurityContext: part,
  logLevel: z.enum(LOG_LEVELS),
  families: fields(Object.fromEntries(FAMILY_NAMES.map((name) => [name, z.boolean()]))),
  namespaces: z.array(namespace).meta({ uniqueItems: true }),
  namespaceGuard: z.boolean(),
  aggregateRoles: z.boolean(),
  allowClusterScoped: z.boolean(),
  temporal: fields({
    address: orEmpty('(\\[[0-9a-fA-F:]+\\]|[\\w.-]+)(:\\d{1,5})?'),
    namespace: text.min(1),
    ui: orEmpty('https?://[^\\s?#]+'),
    apiKey: secretKey,
    tls: fields({ enabled: z.boolean(), serverName: text, clientSecret: objectName, ca: secretKey }),
    evaluation: fields({
      ...placement,
      enabled: z.boolean(),
      image: text.min(1),
      storage: fields({ size: text.min(1), className: text }),
    }),
  }),
  watcher: fields(deployment),
  worker: fields(deployment),
  gateway: fields({
    ...deployment,
    url: origin,
    previewUrl: origin,
    stateStore: secretKey,
    service: fields({ type: z.enum(['ClusterIP', 'NodePort', 'LoadBalancer']), annotations: texts }),
    ingress,
    previewIngress: ingress,
  }),
  providers: fields({ environment: text.regex(/^\w[\w.-]{0,252}$/), namespace, clusterRole: orEmpty('[^\\s/%]+') }),
  supplyChains: fields({ checkAuthors: z.boolean(), ytt: fields({ image: text, path: text.regex(/^\//) }) }),
  apps: fields({
    allowedProvisioners: z.array(text.regex(/^[^,]+$/)),
    registry: orEmpty('https?://[^\\s@?#]+'),
    npmrc: secretKey,
    provisionerMemoryMib: z.int().min(96).max(65_536),
  }),
  workflowTargets: z.array(
    z.strictObject({
      name: namespace,
      temporalNamespace: text.min(1),
      taskQueue: text.min(1),
      namespaces: z.array(text.regex(/^([-a-z0-9]+\*?|\*)$/)).min(1),
    }),
  ),
  notifications: fields({
    receivers: z.array(
      z.strictObject({
        name: namespace,
        format: z.enum(['slack', 'cloudevents']),
        urlSecret: z.strictObject({ name: text.min(1), key: text.min(1) }),
        reasons: z
          .array(z.enum(['Failed', ...Object.keys(REASONS).filter((reason) => reason !== 'Failed')]))
          .min(1)
          .optional(),
        namespaces: z.array(namespace).min(1).optional(),
        matchLabels: texts.optional(),
      }),
    ),
  }),
  networkPolicy: fields({
    enabled: z.boolean(),
    metricsFrom: parts,
    publicFrom: parts,
    previewFrom: parts,
    temporalFrom: parts,
    egress: parts,
  }),
  monitoring: fields({ podMonitor: monitoringObject, rules: monitoringObject, dashboard: monitoringObject }),
});

export const VALUES_SCHEMA = z.toJSONSchema(values, { target: 'draft-7' });
