import { isIP } from 'node:net';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { GATEWAY_PORTS } from '../../api/system-defaults.js';
import type { GatewaySettings } from '../../gateway/index.js';
import { UserError } from '../../platform/errors.js';
import type { LogSettings } from '../../platform/settings.js';
import { addCommand } from '../command.js';
import { namespaceName, portNumber } from '../parsers.js';
import { clusterOptions, healthOption, logLevelOption, reachOptions } from '../settings.js';
import { stopSignal } from '../stop-signal.js';

function origin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError('Give a scheme, a host and perhaps a port, such as https://apps.example.com.');
}

function originWithDomain(text: string): string {
  if (!isIP(new URL(origin(text)).hostname.replace(/^\[|\]$/g, ''))) return origin(text);
  throw new InvalidArgumentError("Give a domain name, not an address: the Systems' default hosts are beneath it.");
}

function address(text: string): string {
  if (isIP(text) || /^[a-z0-9][a-z0-9.-]*$/i.test(text)) return text;
  throw new InvalidArgumentError('Give an address or a host name, without a port.');
}

function leaseNamespaceOption(): Option {
  return new Option('--gateway-lease-namespace <name>', 'where gateways keep their Leases; by default windlass')
    .env('WINDLASS_LEASE_NAMESPACE')
    .argParser(namespaceName);
}

/** For a worker. They have no default here, so that a worker started without them changes no System. */
export function systemOptions(): Option[] {
  return [
    new Option('--gateway-url <url>', "the gateway's public listener; Systems get hosts beneath its domain")
      .env('WINDLASS_GATEWAY_URL')
      .argParser(originWithDomain),
    new Option('--gateway-preview-url <url>', 'the scheme and port of its preview listener')
      .env('WINDLASS_GATEWAY_PREVIEW_URL')
      .argParser(origin),
    new Option('--gateway-internal-url <url>', 'its internal listener, as components and workers reach it')
      .env('WINDLASS_GATEWAY_INTERNAL_URL')
      .argParser(origin),
    leaseNamespaceOption(),
  ];
}

export interface SystemDevFlags {
  gatewayPort?: number;
  gatewayPreviewPort?: number;
}

export function systemDevOptions(): Option[] {
  return [
    new Option('--gateway-port <port>', "the gateway's public port, instead of a random one").argParser(portNumber),
    new Option('--gateway-preview-port <port>', 'its port for unreleased versions').argParser(portNumber),
  ].map((option) => option.conflicts('context'));
}

function gatewayOptions(): Option[] {
  const listener = (flag: string, description: string, side: keyof typeof GATEWAY_PORTS): Option =>
    new Option(`${flag} <port>`, description)
      .env(`WINDLASS_GATEWAY_LISTEN_${side.toUpperCase()}`)
      .default(GATEWAY_PORTS[side])
      .argParser(portNumber);
  return [
    ...clusterOptions(),
    ...reachOptions().filter((option) => option.name() === 'namespaces'),
    healthOption(),
    new Option('--bind <address>', 'where it listens')
      .env('WINDLASS_GATEWAY_BIND')
      .default('127.0.0.1')
      .argParser(address),
    new Option('--advertise <address>', 'where workers reach this replica; by default where it listens')
      .env('WINDLASS_GATEWAY_ADVERTISE')
      .argParser(address),
    listener('--port', 'for released versions', 'public'),
    listener('--preview-port', 'for all versions', 'preview'),
    listener('--internal-port', 'for calls between components, state and probes', 'internal'),
    new Option('--state-store-url <url>', 'Valkey or Redis, as redis:// or rediss://').env('WINDLASS_STATE_STORE_URL'),
    leaseNamespaceOption(),
    logLevelOption(),
  ];
}

export function addSystemCommands(program: Command): void {
  addCommand(program, {
    usage: 'gateway',
    description: 'Run a gateway, which routes the traffic of Systems.',
    options: gatewayOptions(),
  }).action(async (settings: GatewaySettings & LogSettings) => {
    const store = settings.stateStoreUrl;
    // Not in the option's parser, whose refusal would quote the password.
    if (store && !(/^rediss?:\/\//.test(store) && URL.canParse(store)))
      throw new UserError('--state-store-url must be a URL such as redis://:password@host:6379.');
    const signal = stopSignal();
    const [{ runGateway }, { createLogger }] = await Promise.all([
      import('../../gateway/index.js'),
      import('../../platform/log.js'),
    ]);
    await runGateway(settings, createLogger(settings), signal);
  });
}
