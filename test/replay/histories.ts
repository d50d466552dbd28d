// The recorded histories on disk.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { ROOT } from '../support/command.js';

const DIR = join(ROOT, 'test/histories');

export function readHistories() {
  return readdirSync(DIR).map((file) => {
    const { workflowId, history } = JSON.parse(readFileSync(join(DIR, file), 'utf8'));
    const type = history.events[0].workflowExecutionStartedEventAttributes.workflowType.name;
    return { file, workflowId, history, type };
  });
}

/** One event a line. A history that exists stays: it stands for runs that an older release started. */
export function saveHistory(name: string, workflowId: string, history) {
  const path = join(DIR, `${name}.json`);
  if (existsSync(path)) return;
  const events = JSON.parse(historyToJSON(history), scrub).events.map((event) => JSON.stringify(event));
  const text = `{"workflowId":${JSON.stringify(workflowId)},"history":{"events":[\n${events.join(',\n')}\n]}}\n`;
  const trace = machineTraces(JSON.parse(text));
  if (trace.length > 0) throw new Error(`${name} would reveal ${trace.join(', ')}`);
  writeFileSync(path, text);
  console.log(`Recorded ${name}: ${events.length} events`);
}

function scrub(key: string, value) {
  if (key === 'identity') return 'recorder';
  // A manifest's scripts name the directory of their ledger.
  if (key === 'data' && typeof value === 'string') return btoa(atob(value).replace(/\S*\/windlass-test-\w+/g, 'stack'));
  if (key === 'stackTrace') return undefined;
  return value?.kind === 'TASK_QUEUE_KIND_STICKY' ? { ...value, name: 'sticky' } : value;
}

/** Paths and `pid@host` identities, also inside payloads. */
export function machineTraces(history) {
  const text = JSON.stringify(history, (key, value) =>
    key === 'data' && typeof value === 'string' ? atob(value) : value,
  );
  return text.match(/\b\d+@[\w.-]+|file:\/\/|node_modules|\/(tmp|home|Users|root|var)\/[\w./-]*/g) ?? [];
}
