import { realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { searchPath } from '../../local-cluster/programs/files.js';
import { DIST, EXAMPLES } from '../../sdk/own-package.js';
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
    ...commandAlias(join(DIST, 'cli/main.js'), process.env.PATH).map((line) => `  ${line}`),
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

/** The line that makes `windlass` mean this program, unless it does already. */
export function commandAlias(program: string, path: string | undefined): string[] {
  // npm and npx put those folders on PATH for us, and another terminal has none of them.
  const found = searchPath('windlass', path).find((one) => !one.endsWith('/node_modules/.bin/windlass'));
  // The shell reads an alias twice: when it is defined, and when it is used.
  return found && realpathSync(found) === realpathSync(program) ? [] : [`alias windlass=${quote(quote(program))}`];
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
