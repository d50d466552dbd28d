import { dirname, join, relative, resolve } from 'node:path';
import { EXAMPLES } from '../../sdk/own-package.js';
import type { Target } from './target.js';

export interface WelcomeLinks {
  logFile: string;
  consoleUrl: string;
}

/** What to export, where to look, and three things to try. */
export function welcome(
  { local, temporal, namespace, account, gateway }: Target,
  { logFile, consoleUrl }: WelcomeLinks,
  examples: boolean,
): string {
  const kubectl = local ? 'kubectl' : `kubectl --context ${quote(account.context ?? '')} -n ${namespace}`;
  const exports = [
    ...(local ? [`KUBECONFIG=${quote(resolve(local.kubeconfig))}`] : []),
    `TEMPORAL_ADDRESS=${temporal.address}`,
    ...(local && !isOnPath(local.kubectl) ? [`PATH=${quote(dirname(local.kubectl))}:"$PATH"`] : []),
  ];
  const failure = quote(shortPath(join(EXAMPLES, 'failure.yaml')));
  const suggestions = [
    ['See what ran, and its log', `${kubectl} get windlass && ${kubectl} logs job/provision-web`],
    ['Watch a failure being retried and undone', `${kubectl} apply -f ${failure}`],
    ['Tear everything down, in reverse order', `${kubectl} delete appdeployments --all`],
  ];
  return [
    '',
    'Windlass is running. In another terminal:',
    '',
    ...exports.map((assignment) => `  export ${assignment}`),
    '',
    `Console:     ${consoleUrl}`,
    `Temporal UI: ${temporal.uiUrl}`,
    ...(gateway
      ? [`Gateway:     http://*.localhost:${gateway.port}, and unreleased versions on port ${gateway.previewPort}`]
      : []),
    `Log:         ${shortPath(logFile)}`,
    '',
    ...(examples
      ? ['Things to try:', ...suggestions.flatMap(([what, how]) => ['', `  # ${what}`, `  ${how}`]), '']
      : []),
  ].join('\n');
}

function isOnPath(program: string): boolean {
  return (process.env.PATH ?? '').split(':').includes(dirname(program));
}

function shortPath(path: string): string {
  const short = relative(process.cwd(), path);
  return short.startsWith('..') ? resolve(path) : short;
}

function quote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
