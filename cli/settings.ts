// Settings that commands share. Each is a flag or an environment variable.
import { InvalidArgumentError, Option } from 'commander';
import { FAMILY_NAMES } from '../api/families.js';
import { LOG_LEVELS, TEMPORAL_DEFAULTS } from '../platform/settings.js';
import { matching, namespaceName } from './parsers.js';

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
  receivers?: string;
  workflowTargets?: string;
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
    toggle(
      '--allow-cluster-scoped',
      'WINDLASS_ALLOW_CLUSTER_SCOPED',
      'let applyResource and deleteResource write cluster-scoped kinds',
    ),
    new Option('--receivers <list>', 'who is notified when an object needs a person, in JSON or YAML').env(
      'WINDLASS_RECEIVERS',
    ),
    new Option('--workflow-targets <list>', 'the task queues that workflow steps may use, in JSON or YAML').env(
      'WINDLASS_WORKFLOW_TARGETS',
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

/** Commander takes any value of a switch's variable for yes, even "false". */
function toggle(flag: string, variable: string, description: string): Option {
  const isOn = (): boolean => /^(true|1)$/i.test(process.env[variable] ?? '') || process.argv.includes(flag);
  return new Option(flag, description).env(variable).argParser(isOn);
}

export function reachOptions(): Option[] {
  const family = matching(new RegExp(`^(${FAMILY_NAMES.join('|')})$`), `some of ${FAMILY_NAMES.join(', ')}`);
  const list = (one: (value: string) => string) => (text: string) =>
    text.trim() ? [...new Set(text.split(',').map((value) => one(value.trim())))] : undefined;
  return [
    new Option('--families <list>', `the kinds to serve, if not all: ${FAMILY_NAMES.join(', ')}`)
      .env('WINDLASS_FAMILIES')
      .argParser(list(family)),
    new Option('--namespaces <list>', 'the namespaces to serve, if not all')
      .env('WINDLASS_NAMESPACES')
      .argParser(list(namespaceName)),
  ];
}

export interface ServerFlags {
  healthAddress?: string;
  leaderElection?: boolean;
  leaseNamespace?: string;
}

export function healthOption(): Option {
  return new Option('--health-address <host:port>', 'serve /healthz, /readyz and /metrics here')
    .env('WINDLASS_HEALTH_ADDRESS')
    .argParser(matching(/^((\[[0-9a-f:]+\]|[\w.-]+):\d{1,5})?$/i, 'a host and a port, such as 127.0.0.1:9090'));
}

export function electionOption(): Option {
  return toggle(
    '--leader-election',
    'WINDLASS_LEADER_ELECTION',
    'of several watchers, let one work and the others stand by',
  );
}

export function leaseOption(): Option {
  return new Option('--lease-namespace <name>', "Windlass's own namespace, where its Leases are")
    .env('WINDLASS_LEASE_NAMESPACE')
    .default('windlass')
    .argParser(namespaceName);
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
