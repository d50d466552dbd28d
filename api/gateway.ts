// What gateways, components and the workflows of Systems say to each other.
import { digest } from './digest.js';
import { subdomain } from './names.js';

export const SYSTEM_LABEL = {
  /** On a component's Deployment and pods. */
  system: 'windlass.dev/system',
  component: 'windlass.dev/component',
  deployment: 'windlass.dev/deployment',
  /** On the Lease of a gateway. */
  gateway: 'windlass.dev/gateway',
} as const;

export const SYSTEM_ANNOTATION = {
  /** On a gateway's Lease: the URL of that replica's internal listener. */
  address: 'windlass.dev/address',
  /** On a pod, so that a new token replaces it. */
  token: 'windlass.dev/token-digest',
} as const;

/** The name of the query parameter and of the header that choose a version. */
export const VERSION_KEY = 'windlass-version';

/** On a cron call. It is the same for every attempt at one tick. */
export const CRON_ID_HEADER = 'windlass-cron-id';

/** Where a call is. `system` is `<namespace>/<name>`. */
export interface CallContext {
  system: string;
  version: string;
  app: string;
}

export const BAGGAGE_PREFIX = 'windlass-';

export function baggageOf({ system, version, app }: CallContext): string {
  return `${BAGGAGE_PREFIX}system=${system},${BAGGAGE_PREFIX}version=${version},${BAGGAGE_PREFIX}app=${app}`;
}

/** Carries the token for a caller that leaves it out of the URL, which tracing would record. */
export const TOKEN_HEADER = 'windlass-token';

export const TOKEN_KEY = 'token';

export function tokenSecretName(system: string): string {
  return subdomain(system, '-gateway-token');
}

/** A token is 256 random bits, so its digest tells nothing. */
export function tokenDigest(token: string): string {
  return digest(token, 64);
}

/** `$WINDLASS_GATEWAY`. The credential is part of the path, so that any HTTP client sends it unaided. */
export function internalUrl(base: string, system: { namespace?: string; name: string }, token: string): string {
  return `${base}/${system.namespace}.${system.name}.${token}`;
}

/** On the internal listener: `<PROGRESS_PATH><System's UID>?revision=N` answers when N is in use, or after a second. */
export const PROGRESS_PATH = '/progress/';

export interface GatewayProgress {
  /** Of the routes in use. 0 if it knows of no such System. */
  revision: number;
  /** The versions that have requests under way. */
  busy: string[];
}

/** The argument of `callCron`. */
export interface CronCall {
  system: { namespace?: string; name: string };
  /** Its entry in the System's `status.schedules`. */
  key: string;
  app: string;
  component: string;
  path: string;
  timeoutMs: number;
}
