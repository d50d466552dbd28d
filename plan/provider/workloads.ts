// From a provider's spec to its init Job and its Deployment.
import { digest } from '../../api/digest.js';
import { durationMs } from '../../api/duration.js';
import type { Container, DeploymentSpec, Job, PodSpec, ServiceSpec } from '../../api/objects.js';
import { GENERATION_ANNOTATION, providerLabels, providerNames } from '../../api/provider-names.js';
import { POD_VARIABLES, type Provider } from '../../api/provider.js';
import type { JobOrder } from '../jobs/manifest.js';

/** One version of a running provider, whole, so that it can be put back whatever the spec has become. */
export interface Version {
  image: string;
  generation?: number;
  deployment: DeploymentSpec;
  service?: ServiceSpec;
}

const METRICS_PORT = 'metrics-http';
const WEBHOOK_VOLUME = 'webhook-tls';

export function identity({ kind, metadata }: Provider): { kind: string; name: string } {
  return { kind, name: metadata.name };
}

function container(provider: Provider, name: string, command: string[]): Container {
  const { spec, status, metadata } = provider;
  const flags = ['--environment', status?.settings?.environment ?? '', '--verbosity', spec.verbosity];
  return {
    name,
    image: spec.image,
    imagePullPolicy: 'IfNotPresent',
    args: [...command, ...flags, '--provider-name', metadata.name],
    env: [
      ...(spec.env ?? []),
      ...Object.entries(POD_VARIABLES).map(([variable, fieldPath]) => ({
        name: variable,
        valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath } },
      })),
    ],
    volumeMounts: unlessEmpty(spec.extraVolumeMounts),
    resources: spec.resources,
    securityContext: spec.securityContext,
  };
}

function pod({ spec }: Provider, serviceAccountName: string, only: Container): PodSpec {
  const imagePullSecrets = unlessEmpty(spec.imagePullSecrets);
  return { serviceAccountName, imagePullSecrets, volumes: unlessEmpty(spec.extraVolumes), containers: [only] };
}

function unlessEmpty<T>(list: T[] | undefined): T[] | undefined {
  return list?.length ? list : undefined;
}

function initPod(provider: Provider): PodSpec {
  const init = container(provider, 'init', unlessEmpty(provider.spec.initCommand) ?? ['init']);
  return pod(provider, providerNames(identity(provider)).initAccount, init);
}

export function initOrder(provider: Provider): JobOrder {
  const { kind, metadata, spec } = provider;
  return {
    role: 'init',
    field: 'Job.spec',
    // With no field for it, `retry` alone says how often init runs.
    spec: { backoffLimit: 0, template: { spec: initPod(provider) } },
    env: [],
    timeoutMs: durationMs(spec.timeout),
    labels: providerLabels(identity(provider), 'init-job'),
    annotations: {
      'openmcp.cloud/provider-name': metadata.name,
      'openmcp.cloud/provider-kind': kind,
      [GENERATION_ANNOTATION]: String(metadata.generation),
    },
  };
}

/** Whether a Job that Windlass made shows init what this spec would. Defaults in a volume can make it a harmless no. */
export function runsInitOf(provider: Provider, job: Job): boolean {
  const seen = (spec: PodSpec | undefined): string => {
    const { image, args, env = [], volumeMounts } = spec?.containers[0] ?? {};
    const variables = env.filter(({ name }) => name !== 'WINDLASS_STEP_ID');
    return digest([image, args, variables, volumeMounts, spec?.volumes]);
  };
  return seen(job.spec?.template.spec) === seen(initPod(provider));
}

/** `selector` is that of a Deployment that exists already, since it cannot be changed. */
export function versionOf(provider: Provider, selector?: DeploymentSpec['selector']): Version {
  const { spec, status } = provider;
  const names = providerNames(identity(provider));
  const own = providerLabels(identity(provider), 'controller');
  const labels = { ...own, ...selector?.matchLabels };
  const topology = { 'openmcp.cloud/topology': names.topology, 'openmcp.cloud/topology-ns': status?.namespace ?? '' };
  const spread = unlessEmpty(spec.topologySpreadConstraints);
  const metrics = metricsOf(provider);
  const annotations = metrics && {
    'prometheus.io/scrape': 'true',
    'prometheus.io/path': metrics.path,
    'prometheus.io/port': String(metrics.port),
  };
  return {
    image: spec.image,
    deployment: {
      replicas: spec.runReplicas,
      minReadySeconds: spec.minReadySeconds,
      selector: selector ?? { matchLabels: own },
      template: {
        metadata: { labels: { ...labels, ...(spread && topology) }, annotations },
        spec: {
          ...withWebhookSecret(pod(provider, names.runAccount, runContainer(provider)), status?.webhookSecret?.found),
          topologySpreadConstraints: spread?.map((rule) => ({ ...rule, labelSelector: { matchLabels: topology } })),
        },
      },
    },
    service: metrics && {
      type: 'ClusterIP',
      selector: labels,
      ports: [{ name: METRICS_PORT, protocol: 'TCP', port: metrics.port, targetPort: METRICS_PORT }],
    },
  };
}

function metricsOf({ spec: { metrics } }: Provider): { path: string; port: number } | undefined {
  return metrics && !metrics.disabled ? { path: metrics.path || '/metrics', port: metrics.port || 8080 } : undefined;
}

function runContainer(provider: Provider): Container {
  const { runCommand, runReplicas, readinessProbe, livenessProbe } = provider.spec;
  const metrics = metricsOf(provider);
  const run = container(provider, providerNames(identity(provider)).container, unlessEmpty(runCommand) ?? ['run']);
  const args = [
    ...(run.args ?? []),
    ...(runReplicas > 1 ? ['--leader-elect=true'] : []),
    ...(metrics ? [`--metrics-bind-address=:${metrics.port}`, '--metrics-secure=false'] : []),
  ];
  const ports = metrics && [{ name: METRICS_PORT, containerPort: metrics.port, protocol: 'TCP' }];
  return { ...run, args, ports, readinessProbe, livenessProbe };
}

/** A volume of the user's own with that name or path wins. */
function withWebhookSecret(spec: PodSpec, secretName: string | undefined): PodSpec {
  const mount = { name: WEBHOOK_VOLUME, mountPath: '/tmp/k8s-webhook-server/serving-certs', readOnly: true };
  const taken =
    spec.volumes?.some(({ name }) => name === mount.name) ||
    spec.containers[0]?.volumeMounts?.some(({ mountPath }) => mountPath === mount.mountPath);
  if (!secretName || taken) return spec;
  return {
    ...spec,
    volumes: [...(spec.volumes ?? []), { name: WEBHOOK_VOLUME, secret: { secretName } }],
    containers: spec.containers.map((only) => ({ ...only, volumeMounts: [...(only.volumeMounts ?? []), mount] })),
  };
}

interface Digests {
  /** What the init program sees. It runs again when this changes. */
  init: string;
  /** Also what only helps it to run, such as a pull secret. A failed init is tried again when this changes. */
  initAttempt: string;
  run: string;
}

export function digestsOf(provider: Provider): Digests {
  const whole = initPod(provider);
  const { image, args, env, volumeMounts } = whole.containers[0] ?? {};
  return {
    init: digest([image, args, env, volumeMounts, whole.volumes]),
    initAttempt: digest([whole, provider.status?.settings]),
    run: digest(versionOf(provider)),
  };
}

const SPEC_FIELDS: [RegExp, string][] = [
  [/containers(\[0\])?\.volumeMounts/, 'extraVolumeMounts'],
  [/containers(\[0\])?\.(?=image|env|resources|securityContext|readinessProbe|livenessProbe)/, ''],
  [/volumes/, 'extraVolumes'],
  [/(?=topologySpreadConstraints|imagePullSecrets)/, ''],
];

/** Rewrites the paths in a dry run's verdict to the fields of the provider that they came from. */
export function inTermsOfSpec(message: string): string {
  return SPEC_FIELDS.reduce(
    (text, [path, field]) =>
      text.replace(new RegExp(`(?:Job|Deployment)\\.spec\\.template\\.spec\\.${path.source}`, 'g'), `spec.${field}`),
    message,
  );
}
