// Runs a kubeconfig's credential plugin. The library's runner hides what the plugin says to the user, waits for it
// without limit, and does not set KUBERNETES_EXEC_INFO.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isatty } from 'node:tty';
import type { Cluster } from '@kubernetes/client-node';
import { z } from 'zod';
import { messageOf } from '../errors.js';
import { authorityOf } from './authority.js';

export const execSchema = z.object({
  apiVersion: z.string().default('client.authentication.k8s.io/v1beta1'),
  command: z.string().min(1),
  args: z.array(z.coerce.string()).default([]),
  env: z.array(z.object({ name: z.string(), value: z.coerce.string().default('') })).default([]),
  installHint: z.string().default(''),
  provideClusterInfo: z.boolean().default(false),
  interactiveMode: z.enum(['Never', 'IfAvailable', 'Always', '']).optional(),
});

export type ExecPlugin = z.infer<typeof execSchema> & {
  /** From the cluster's entry in the kubeconfig: its `proxy-url`, and its extension for plugins. */
  cluster: { 'proxy-url'?: string; config: unknown };
};

const credentialSchema = z
  .object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.string().nullish(),
  })
  .refine((status) => status.token || (status.clientCertificateData && status.clientKeyData));

export type ExecCredential = z.infer<typeof credentialSchema>;

/** At a terminal, a person may be signing in with a browser. */
const LIMIT_SECONDS = { unattended: 60, atTerminal: 300 };

export async function runPlugin(plugin: ExecPlugin, cluster: Cluster, signal: AbortSignal): Promise<ExecCredential> {
  try {
    return parseCredential(await run(plugin, cluster, signal));
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).syscall?.startsWith('spawn');
    const cause = isMissing ? `cannot be started (${messageOf(error)}). ${plugin.installHint}` : messageOf(error);
    throw new Error(`the credential plugin ${plugin.command} ${cause.trim()}`, { cause: error });
  }
}

async function run(plugin: ExecPlugin, cluster: Cluster, signal: AbortSignal): Promise<string> {
  const interactive = plugin.interactiveMode !== 'Never' && isatty(0);
  if (plugin.interactiveMode === 'Always' && !interactive) throw new Error('needs a terminal on standard input');
  const spec = { interactive, cluster: plugin.provideClusterInfo ? clusterInfo(plugin, cluster) : undefined };
  const env = {
    ...process.env,
    ...Object.fromEntries(plugin.env.map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ kind: 'ExecCredential', apiVersion: plugin.apiVersion, spec }),
  };
  const child = spawn(plugin.command, plugin.args, {
    env,
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
    signal,
    killSignal: 'SIGKILL',
  });
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => (output += chunk));
  const seconds = isatty(0) || isatty(2) ? LIMIT_SECONDS.atTerminal : LIMIT_SECONDS.unattended;
  // The limit does not wait for the output to end, since a child of the plugin may keep it open.
  const timer = setTimeout(() => child.emit('error', new Error(`did not finish in ${seconds} s`)), seconds * 1000);
  try {
    const [code, killedBy] = (await once(child, 'close')) as [number | null, string | null];
    if (code !== 0) throw new Error(killedBy ? `was ended by ${killedBy}` : `failed with exit code ${code}`);
    return output;
  } finally {
    clearTimeout(timer);
    child.kill('SIGKILL');
    child.stdout.destroy();
  }
}

function clusterInfo(plugin: ExecPlugin, cluster: Cluster): object {
  return {
    server: cluster.server,
    'tls-server-name': cluster.tlsServerName,
    'insecure-skip-tls-verify': cluster.skipTLSVerify || undefined,
    'certificate-authority-data': authorityOf(cluster)?.toString('base64'),
    ...plugin.cluster,
  };
}

/** A parser's own message would quote the output, which may be a token. */
function parseCredential(output: string): ExecCredential {
  try {
    return credentialSchema.parse((JSON.parse(output) as { status: unknown }).status);
  } catch {
    throw new Error('printed no ExecCredential with a token, or with a certificate and its key');
  }
}
