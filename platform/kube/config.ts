import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { newClusters, newUsers, type User } from '@kubernetes/client-node/dist/config_types.js';
import { parse } from 'yaml';
import { z } from 'zod';
import { messageOf, UserError } from '../errors.js';
import { type ExecPlugin, execSchema } from './exec-plugin.js';
import { proxyFor } from './proxy.js';

export interface KubeSettings {
  /** One path, or several joined as in KUBECONFIG. */
  kubeconfig?: string;
  context?: string;
  /** Limits lists and watches to these. */
  namespaces?: string[];
}

/** The library's user, with what kubectl reads and the library leaves out or handles differently. */
export interface KubeUser extends User {
  tokenFile?: string;
  /** The `Impersonate-*` headers. */
  impersonation?: Record<string, string[]>;
  plugin?: ExecPlugin;
}

const EXEC_EXTENSION = 'client.authentication.k8s.io/exec';

const clusterSchema = z.looseObject({
  server: z.string().default(''),
  'proxy-url': z.string().optional(),
  extensions: z.array(z.object({ name: z.string(), extension: z.unknown().optional() })).default([]),
});

const userSchema = z.looseObject({
  tokenFile: z.string().optional(),
  as: z.string().optional(),
  'as-uid': z.string().optional(),
  'as-groups': z.array(z.string()).default([]),
  'as-user-extra': z.record(z.string(), z.array(z.string())).default({}),
  exec: execSchema.optional(),
});

const contextSchema = z.object({ cluster: z.string(), user: z.string(), namespace: z.coerce.string() }).partial();

const named = z.object({ name: z.coerce.string() });

/** A cluster or user is looked into only if it is used, so that a broken one does not stand in the way of the others. */
const fileSchema = z.object({
  'current-context': z.coerce.string().optional(),
  contexts: z.array(named.extend({ context: contextSchema.default({}) })).default([]),
  clusters: z.array(named.extend({ cluster: z.unknown().optional() })).default([]),
  users: z.array(named.extend({ user: z.unknown().optional() })).default([]),
});

type ConfigFile = z.infer<typeof fileSchema> & { path: string };

/** Finds the cluster as kubectl does, except that with no configuration it fails instead of trying localhost:8080. */
export function loadKubeConfig({ kubeconfig, context }: KubeSettings): KubeConfig {
  const paths = (kubeconfig || join(homedir(), '.kube', 'config')).split(delimiter).filter((path) => existsSync(path));
  if (paths.length > 0) return selectContext(paths.map(readConfigFile), context);
  if (kubeconfig) throw new UserError(`The kubeconfig ${kubeconfig} does not exist.`);
  if (!process.env.KUBERNETES_SERVICE_HOST) {
    throw new UserError('No cluster is configured. Set KUBECONFIG, or start a local one with `windlass dev`.');
  }
  const config = new KubeConfig();
  config.loadFromCluster();
  if (context && context !== config.currentContext) throw noSuchContext(context, config.contexts);
  return config;
}

function readConfigFile(path: string): ConfigFile {
  return reading(path, () => {
    // To kubectl, null is the same as no value, and an empty file is an empty configuration.
    const withoutNull = (_: unknown, value: unknown): unknown => value ?? undefined;
    const options = { merge: true, uniqueKeys: false, logLevel: 'error' } as const;
    return { ...fileSchema.parse(parse(readFileSync(path, 'utf8'), withoutNull, options) ?? {}), path };
  });
}

function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    // Only the first line: a YAML error goes on to quote the file, which holds credentials.
    const cause = issue ? [issue.path.join('.'), issue.message].filter(Boolean).join(': ') : messageOf(error);
    throw new UserError(`The kubeconfig ${path} cannot be read: ${cause.split('\n')[0]}`);
  }
}

/** The first file to set a name wins. A relative path is relative to the file that has it. */
function selectContext(files: ConfigFile[], wanted?: string): KubeConfig {
  const name = wanted || (files.map((file) => file['current-context']).find(Boolean) ?? '');
  const contexts = files.flatMap((file) => file.contexts);
  const { context } = contexts.find((one) => one.name === name) ?? {};
  const clusters = files.flatMap(({ clusters, path }) => clusters.map((one) => ({ ...one, path })));
  const clusterEntry = clusters.find((one) => one.name === context?.cluster);
  if (!context || !clusterEntry) throw noSuchContext(name, contexts);
  const users = files.flatMap(({ users, path }) => users.map((one) => ({ ...one, path })));
  const { user = {}, path = clusterEntry.path } = users.find((one) => one.name === context.user) ?? {};

  const config = new KubeConfig();
  config.currentContext = name;
  config.contexts = [{ name, cluster: 'cluster', user: 'user', namespace: context.namespace }];
  const cluster = reading(clusterEntry.path, () => clusterSchema.parse(clusterEntry.cluster ?? {}));
  const server = serverUrl(cluster.server);
  config.clusters = newClusters([{ name: 'cluster', cluster }]).map((one) => ({
    ...one,
    caFile: one.caFile && resolve(dirname(clusterEntry.path), one.caFile),
    proxyUrl: proxyFor(server, one.proxyUrl),
  }));
  config.users = reading(path, () => usersOf(userSchema.parse(user), cluster, dirname(path)));
  return config;
}

function noSuchContext(name: string, contexts: { name: string }[]): UserError {
  const known = contexts.map((one) => one.name).join(', ') || 'none';
  return new UserError(`The kubeconfig has no usable context "${name}". It has: ${known}.`);
}

function serverUrl(server: string): URL {
  if (/^https?:\/\//.test(server) && URL.canParse(server)) return new URL(server);
  throw new UserError(`The kubeconfig's server "${server}" is not a URL that begins with https:// or http://.`);
}

function usersOf(entry: z.infer<typeof userSchema>, cluster: z.infer<typeof clusterSchema>, folder: string): User[] {
  const { exec, tokenFile, as, 'as-uid': uid, 'as-groups': groups, 'as-user-extra': extra, ...user } = entry;
  const impersonation: KubeUser['impersonation'] = {
    'impersonate-user': as ? [as] : [],
    'impersonate-uid': uid ? [uid] : [],
    'impersonate-group': groups,
  };
  for (const [key, values] of Object.entries(extra)) {
    impersonation[`impersonate-extra-${encodeURIComponent(key)}`] = values;
  }
  const absolute = (file?: string): string | undefined => file && resolve(folder, file);
  const config = cluster.extensions.find(({ name }) => name === EXEC_EXTENSION)?.extension ?? null;
  const plugin = exec && {
    ...exec,
    command: /[/\\]/.test(exec.command) ? resolve(folder, exec.command) : exec.command,
    cluster: { 'proxy-url': cluster['proxy-url'], config },
  };
  return newUsers([{ name: 'user', user }]).map((one): KubeUser => {
    const files = { certFile: absolute(one.certFile), keyFile: absolute(one.keyFile), tokenFile: absolute(tokenFile) };
    return { ...one, ...files, impersonation, plugin };
  });
}
