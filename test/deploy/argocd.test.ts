// Argo CD's health checks, run by a Lua interpreter on the statuses that Windlass writes.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { conditionsFor } from '../../api/conditions.js';
import { DEFINITIONS } from '../../api/kinds.js';
import { haltReport } from '../../plan/stamping/reports.js';
import { SUPPLY_CHAIN } from '../../plan/supply-chain/format.js';
import { faultReport, stepsReport } from '../../plan/supply-chain/reports.js';
import { Command, ROOT } from '../support/command.js';
import { findLua } from './programs.js';

const { data } = parse(readFileSync(`${ROOT}deploy/argocd/argocd-cm.patch.yaml`, 'utf8'));
const scriptFor = ({ group, kind }) => data[`resource.customizations.health.${group}_${kind}`];

function toLua(value) {
  if (typeof value === 'string') return `[==[${value}]==]`;
  if (typeof value !== 'object') return String(value ?? 'nil');
  const key = (name) => (Array.isArray(value) ? '' : `[ ${toLua(name)} ] = `);
  return `{ ${Object.entries(value).map(([name, item]) => key(name) + toLua(item))} }`;
}

function reported(report, { metadata = {}, status = {} } = {}) {
  const object = { metadata: { generation: 2, ...metadata } };
  const conditions = conditionsFor(object, { message: 'Why', ...report }, '2026-01-01T00:00:00Z');
  return { ...object, status: { observedGeneration: 2, phase: report.phase, conditions, ...status } };
}

const ready = { phase: 'Ready', state: 'ready', reason: 'Provisioned' };
const stalled = { phase: 'Failed', state: 'stalled', reason: 'ProvisionFailed' };
const idle = (phase, reason) => reported({ phase, state: 'idle', reason });
const retried = { annotations: { 'windlass.dev/retry': '1' } };
const deleted = { deletionTimestamp: '2026-01-01T00:00:00Z' };
const suspended = { metadata: { annotations: { 'windlass.dev/suspend': 'true' } } };
const UNSEEN = 'Progressing: Waiting for Windlass to see the change';

test.for([
  ['without a status', { metadata: { generation: 1 } }, UNSEEN],
  ['with the default status', { metadata: { generation: 1 }, status: { observedGeneration: -1 } }, UNSEEN],
  ['ready', reported(ready), 'Healthy: Why'],
  ['ready before an edit', reported(ready, { metadata: { generation: 3 } }), UNSEEN],
  ['ready, but deleted', reported(ready, { metadata: deleted }), 'Progressing: Why'],
  ['at work', reported({ phase: 'Deploying', state: 'reconciling', reason: 'Provisioning' }), 'Progressing: Why'],
  ['stalled', reported(stalled), 'Degraded: Why'],
  ['stalled in its teardown', reported({ ...stalled, phase: 'Deleting' }, { metadata: deleted }), 'Degraded: Why'],
  ['asked to retry', reported(stalled, { metadata: retried }), UNSEEN],
  ['stalled after its retry', reported(stalled, { metadata: retried, status: { handledRetry: '1' } }), 'Degraded: Why'],
  ['suspended', idle('Pending', 'Suspended'), 'Suspended: Why'],
  ['an expired Operation', idle('Expired', 'Expired'), 'Suspended: Why'],
  ['a System that has lost pods', idle('Degraded', 'ComponentsUnavailable'), 'Degraded: Why'],
  ['a deprecated version', idle('Deprecated', 'Retired'), 'Healthy: Why'],
  ['a healthy Workload', reported(stepsReport(SUPPLY_CHAIN, [])), 'Healthy: Every step is stamped and healthy'],
  [
    'a Workload without a chain',
    reported(faultReport(SUPPLY_CHAIN, { reason: 'SupplyChainNotFound', message: 'None' })),
    'Degraded: None',
  ],
  [
    'a suspended Workload',
    reported(haltReport(suspended)),
    'Suspended: Nothing is stamped while windlass.dev/suspend is true',
  ],
])('%s', async ([, object, expected], context) => {
  // Argo CD opens few of Lua's libraries, so the script gets none.
  const input = `
    local health = (function()
      local obj, string, table, math, os, io, require = ${toLua(object)}
      ${scriptFor(DEFINITIONS[0])}
    end)()
    io.write(health.status, ': ', health.message)`;
  const { output } = await new Command(await findLua(context), ['-'], { input }).result();
  expect(output).toBe(expected);
});

test('every kind with a status has that check', () => {
  const script = readFileSync(`${ROOT}deploy/argocd/health.lua`, 'utf8');
  for (const kind of DEFINITIONS) expect(scriptFor(kind), kind.kind).toBe(kind.status && script);
});
