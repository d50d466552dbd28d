// Puts a failing case into words.
import type { Action } from './cases/actions.js';
import type { Edit } from './cases/edits.js';
import type { Entry, Spec } from './oracle/log.js';
import type { Outcome } from './play.js';

const words = (...parts: unknown[]) => parts.filter((part) => typeof part === 'string' && part).join(' ');
const indented = (lines: string[]) => lines.map((line) => `    ${line}`);

function describeSpec({ script, dependencies, attempts, onFailure, hasTeardown }: Spec): string {
  const needs = dependencies.length > 0 && `needs ${dependencies.join(' and ')}`;
  const details = [
    needs,
    `reports ${script.reports}`,
    `attempts ${attempts}`,
    onFailure,
    !hasTeardown && 'no teardown',
  ];
  return `(${details.filter(Boolean).join(', ')})`;
}

function describeEdit({ edit, app, dependency, spec }: Edit): string {
  return words(edit, app, dependency && `on ${dependency}`, spec && describeSpec(spec));
}

function describeAction({ do: name, target, edits, by, exitCode }: Action): string {
  if (edits) return edits.map(describeEdit).join('; ');
  return words(name, target, by && `by ${by}`, exitCode !== undefined && `(exit ${exitCode})`);
}

function describeEntry(entry: Entry): string {
  const brief = (app: string, { script, dependencies }: Spec) =>
    `${app} v${script.version} output ${script.output} [${dependencies}]`;
  switch (entry.is) {
    case 'apply':
      return `user applies ${brief(entry.app, entry.spec)}`;
    case 'applyOperation': {
      const applications = Object.entries(entry.applications).map(([app, spec]) => brief(app, spec));
      return `user applies ${applications.join(', ')}`;
    }
    case 'start': {
      const { app, script, env } = entry;
      const job = script ? `provision v${script.version} output ${script.output}` : 'teardown';
      return words(`  Windlass starts ${app}:`, job, ...Object.entries(env).map((pair) => pair.join('=')));
    }
    case 'stop':
      return `  Windlass stops ${entry.app}`;
    case 'end':
      return words(`pod of ${entry.app} exits ${entry.exitCode}`, entry.interruption && `after ${entry.interruption}`);
    default:
      return `user asks to ${entry.is} ${entry.target}`;
  }
}

export function describeFailure({ case: played, violation, log, messages, reachedClosing }: Outcome): string {
  const kind = played.operation ? `an Operation with onFailure ${played.operation.onFailure}` : 'AppDeployments';
  return [
    `  Broken rule: ${violation.rule}: ${violation.message}`,
    `  Actions, on ${kind}:`,
    ...indented(played.actions.map((action, index) => `${index + 1}. ${describeAction(action)}`)),
    ...(reachedClosing ? ['    Then everything is resumed, finished and deleted.'] : []),
    '  Log:',
    ...indented(log.map((entry) => `${entry.at.toISOString().slice(11, 21)} ${describeEntry(entry)}`)),
    '  Status:',
    ...indented(messages),
    '  To play just these actions:',
    `    MODEL_REPLAY='${JSON.stringify(played)}' npm run test:model`,
  ].join('\n');
}
