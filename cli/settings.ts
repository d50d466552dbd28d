// Settings that commands share. Each is a flag or an environment variable.
import { InvalidArgumentError, Option } from 'commander';
import { LOG_LEVELS, TEMPORAL_DEFAULTS } from '../platform/settings.js';

export const namespaceName = matching(
  /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/,
  'up to 63 lower-case letters, digits and -',
);

export function clusterOptions(): Option[] {
  return [
    new Option('--kubeconfig <file>', "by default ~/.kube/config, or the pod's service account").env('KUBECONFIG'),
    new Option('--context <name>', 'a context of the kubeconfig other than its current one').env('WINDLASS_CONTEXT'),
  ];
}

export function temporalOptions(): Option[] {
  return [
    new Option('--temporal-address <host:port>', "Temporal's frontend")
      .env('TEMPORAL_ADDRESS')
      .default(TEMPORAL_DEFAULTS.temporalAddress)
      .argParser(hostAndPort),
    new Option('--temporal-namespace <name>', 'the Temporal namespace that serves this cluster')
      .env('TEMPORAL_NAMESPACE')
      .default(TEMPORAL_DEFAULTS.temporalNamespace),
  ];
}

export interface WorkerFlags {
  environment: string;
  providerNamespace: string;
  providerClusterRole?: string;
  allowClusterScoped?: boolean;
  temporalUi?: string;
}

export function workerOptions(): Option[] {
  return [
    new Option('--environment <name>', 'passed to every provider')
      .env('WINDLASS_ENVIRONMENT')
      .default('default')
      .argParser(matching(/^\w[\w.-]{0,252}$/, 'letters, digits, _, . and -')),
    new Option('--provider-namespace <name>', 'where providers run; created if absent')
      .env('WINDLASS_PROVIDER_NAMESPACE')
      .default('windlass-system')
      .argParser(namespaceName),
    clusterRoleOption('a ClusterRole to give every provider, beyond leader election'),
    new Option('--allow-cluster-scoped', 'let applyResource and deleteResource write cluster-scoped kinds')
      .env('WINDLASS_ALLOW_CLUSTER_SCOPED')
      // Commander takes any value of a switch's variable for yes, even "false".
      .argParser(
        () => isSwitchedOn('WINDLASS_ALLOW_CLUSTER_SCOPED') || process.argv.includes('--allow-cluster-scoped'),
      ),
  ];
}

export function temporalUiOption(): Option {
  return new Option('--temporal-ui <url>', "the Temporal UI's address, for the link to each run in status")
    .env('WINDLASS_TEMPORAL_UI')
    .argParser(matching(/^https?:\/\/[^\s?#]+$/, 'a URL, such as https://temporal.example.com'));
}

export function clusterRoleOption(description: string): Option {
  return new Option('--provider-cluster-role <name>', description)
    .env('WINDLASS_PROVIDER_CLUSTER_ROLE')
    .argParser(matching(/^[^\s/%]*$/, 'the name of a ClusterRole'));
}

function isSwitchedOn(variable: string): boolean {
  return /^(true|1)$/i.test(process.env[variable] ?? '');
}

export function matching(pattern: RegExp, expected: string): (value: string) => string {
  return (value) => {
    if (pattern.test(value)) return value;
    throw new InvalidArgumentError(`Give ${expected}.`);
  };
}

export function logLevelOption(): Option {
  return new Option('--log-level <level>', 'the least that is logged')
    .choices(LOG_LEVELS)
    .default('info')
    .env('WINDLASS_LOG_LEVEL');
}

function hostAndPort(address: string): string {
  if (/^(\[[0-9a-f:]+\]|[\w.-]+)(:\d{1,5})?$/i.test(address)) return address;
  throw new InvalidArgumentError('Give a host and a port, such as temporal.example.com:7233, without a scheme.');
}
