// TLS and API keys, from the variables that Temporal's own command line and SDKs read. TEMPORAL_API_KEY_PATH is ours.
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import type { Connection } from '@temporalio/client';
import { messageOf, UserError } from './errors.js';

export interface TemporalSecurity {
  apiKey?: string;
  tls?:
    | false
    | { serverNameOverride?: string; serverRootCACertificate?: Buffer; clientCertPair?: { crt: Buffer; key: Buffer } };
}

/** Throws a UserError that names the variable at fault. No message has a key in it. */
export function temporalSecurity(env: NodeJS.ProcessEnv = process.env): TemporalSecurity {
  const [crt, key] = [pem(env, 'CLIENT_CERT', 'CERT'), pem(env, 'CLIENT_KEY', 'KEY')];
  const serverRootCACertificate = pem(env, 'SERVER_CA_CERT', 'CA');
  const serverNameOverride = env.TEMPORAL_TLS_SERVER_NAME || undefined;
  const apiKey = readApiKey(env);
  if (onOrOff(env, 'TEMPORAL_TLS_DISABLE_HOST_VERIFICATION')) {
    throw new UserError(
      'TEMPORAL_TLS_DISABLE_HOST_VERIFICATION is not supported. Set TEMPORAL_TLS_SERVER_NAME instead.',
    );
  }
  const implied = [crt, key, serverRootCACertificate, serverNameOverride, apiKey].some(Boolean);
  if (!(onOrOff(env, 'TEMPORAL_TLS') ?? implied)) return { apiKey, tls: false };
  return { apiKey, tls: { serverNameOverride, serverRootCACertificate, clientCertPair: pair(crt, key) } };
}

/** For a client that has no TemporalAccess: each call has the key that is in the file then, or else the last good one. */
export function followApiKey(connection: Connection, env: NodeJS.ProcessEnv = process.env): void {
  if (!env.TEMPORAL_API_KEY_PATH) return;
  let key = readApiKey(env) ?? '';
  connection.setApiKey(() => {
    try {
      return (key = readApiKey(env) ?? key);
    } catch {
      return key;
    }
  });
}

function readApiKey({ TEMPORAL_API_KEY: given, TEMPORAL_API_KEY_PATH: path }: NodeJS.ProcessEnv): string | undefined {
  if (given && path) throw new UserError('Set TEMPORAL_API_KEY or TEMPORAL_API_KEY_PATH, not both.');
  const key = (path ? readNamedFile('TEMPORAL_API_KEY_PATH', path).toString() : given)?.trim();
  const source = path ? 'The file that TEMPORAL_API_KEY_PATH names' : 'TEMPORAL_API_KEY';
  if (path && !key) throw new UserError(`${source} is empty.`);
  if (key && !/^[!-~]+$/.test(key)) throw new UserError(`${source} has characters that no key has.`);
  return key || undefined;
}

function readNamedFile(variable: string, path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new UserError(`The file that ${variable} names cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
}

function pair(crt: Buffer | undefined, key: Buffer | undefined): { crt: Buffer; key: Buffer } | undefined {
  const names = 'TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH';
  if (!crt && !key) return undefined;
  if (!crt || !key) throw new UserError(`Set both ${names}, or neither.`);
  try {
    createSecureContext({ cert: crt, key });
  } catch (error) {
    throw new UserError(`${names} are not a certificate and its key: ${messageOf(error)}`);
  }
  return { crt, key };
}

/** `older` is the name that the `temporal` command has long had for it. */
function pem(env: NodeJS.ProcessEnv, name: string, older: string): Buffer | undefined {
  const [variable, another] = [`${name}_PATH`, `${name}_DATA`, older, `${older}_DATA`]
    .map((suffix) => `TEMPORAL_TLS_${suffix}`)
    .filter((one) => env[one]);
  if (!variable) return undefined;
  if (another && env[another] !== env[variable]) throw new UserError(`Set ${variable} or ${another}, not both.`);
  const value = env[variable] ?? '';
  const content = variable.endsWith('_DATA') ? Buffer.from(value) : readNamedFile(variable, value);
  if (!content.includes('-----BEGIN ')) throw new UserError(`${variable} is not in PEM format.`);
  return content;
}

function onOrOff(env: NodeJS.ProcessEnv, variable: string): boolean | undefined {
  const value = env[variable];
  if (!value) return undefined;
  if (!/^(true|false|1|0)$/i.test(value)) throw new UserError(`${variable} must be true or false.`);
  return /^(true|1)$/i.test(value);
}
