// What the scripted pods report.
import { createHash } from 'node:crypto';
import type { Step } from '../oracle/app.js';
import type { Values } from '../oracle/log.js';

export function outputsOf({ app, script, env }: Step): Values | undefined {
  if (!script || script.reports === 'nothing') return undefined;
  const inputs = Object.entries(env).sort().join();
  const suffix = script.reports === 'derived' && inputs ? createHash('sha256').update(inputs).digest('hex') : '';
  return { value: `${app}${script.output}${suffix && `-${suffix.slice(0, 4)}`}` };
}
