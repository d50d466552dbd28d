import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { ROOT } from '../support/command.js';

export const ALERTS_FILE = `${ROOT}deploy/chart/monitoring/alerts.yaml`;
export const ALERTS = parse(readFileSync(ALERTS_FILE, 'utf8')).groups.flatMap(({ rules }) => rules);
export const DASHBOARD = JSON.parse(readFileSync(`${ROOT}deploy/chart/monitoring/dashboard.json`, 'utf8'));
export const QUERIES = DASHBOARD.panels.flatMap(({ targets }) => targets.map(({ expr }) => expr));

/** Those that Windlass has to serve. */
export function metricsUsed() {
  const all = [...ALERTS.map(({ expr }) => expr), ...QUERIES].join(' ');
  return [...new Set(all.match(/\b(windlass|temporal|process)_\w+/g))];
}
