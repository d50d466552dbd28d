// Settings that commands share. Each is a flag or an environment variable.
import { InvalidArgumentError, Option } from 'commander';
import { LOG_LEVELS, TEMPORAL_DEFAULTS } from '../platform/settings.js';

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
