// The alert rules and the dashboard's queries, judged by Prometheus's own tool.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Command } from '../support/command.js';
import { ALERTS, ALERTS_FILE, QUERIES } from './monitoring.js';
import { findPromtool } from './programs.js';

const dir = mkdtempSync(join(tmpdir(), 'windlass-monitoring-'));
afterAll(() => rmSync(dir, { recursive: true }));

async function promtool(context, command: string, content: object) {
  const file = join(dir, `${command}.json`);
  writeFileSync(file, JSON.stringify(content));
  const { code, output } = await new Command(findPromtool(context), [command, 'rules', file]).result();
  expect(code, output).toBe(0);
}

const TEARDOWNS = 'windlass_teardowns_failing{kind="App"}';
const POLLERS = 'temporal_num_pollers{job="windlass"}';
const ready = (pod: string) => `windlass_ready{component="worker",instance="${pod}"}`;
const GATEWAY = 'windlass_ready{component="gateway"}';
const SYSTEMS = 'windlass_objects{kind="System",state="ready"}';
const requests = (code: number) => `windlass_gateway_requests_total{listener="public",code="${code}"}`;

/** A value for each minute of an hour. */
const HEALTHY = {
  [TEARDOWNS]: '0x60',
  [POLLERS]: '5x60',
  [requests(200)]: '0+100x60',
  [requests(404)]: '0+100x60',
  [requests(502)]: '0+1x60',
  [ready('a')]: '1x60',
  [ready('b')]: '1x60',
  [GATEWAY]: '1x60',
  [SYSTEMS]: '3x60',
  windlass_leader: '1x60',
  windlass_tls_renewal_refused: '0x60',
  'windlass_watch_age_seconds{resource="jobs"}': '9x60',
  'windlass_objects{kind="App",state="failed"}': '0x60',
  'windlass_objects{kind="App",state="ready"}': '7x60',
  'up{job="windlass"}': '1x60',
  'up{job="other"}': '0x60',
};

const STORIES = [
  [{}],
  [{ [TEARDOWNS]: '0x54 1x5' }],
  [{ [TEARDOWNS]: '0x40 1x19' }, 'WindlassTeardownFailing'],
  // A change of leader leaves a gap, which does not start the wait again.
  [{ [TEARDOWNS]: '0x40 1x13 stale 1x4', windlass_leader: '1x54 stale 1x4' }, 'WindlassTeardownFailing'],
  [{ windlass_leader: '1x50 0x9' }, 'WindlassNoLeader'],
  [{ [POLLERS]: '5x50 stale' }, 'WindlassNoWorker'],
  [{ [GATEWAY]: '1x50 stale' }, 'WindlassNoGateway'],
  [{ [GATEWAY]: '1x50 stale', [SYSTEMS]: '0x60' }],
  [{ [GATEWAY]: '1x50 0x9' }, 'WindlassNotReady'],
  [{ [ready('a')]: '0x60' }],
  [{ [ready('a')]: '0x60', [ready('b')]: '1x50 0x9' }, 'WindlassNotReady'],
  [{ 'windlass_watch_age_seconds{resource="jobs"}': '9x45 60+60x14' }, 'WindlassWatchStale'],
  [{ windlass_tls_renewal_refused: '0x54 1x5' }],
  [{ windlass_tls_renewal_refused: '0x40 1x19' }, 'WindlassTlsRenewalRefused'],
  [{ 'windlass_objects{kind="App",state="failed"}': '0x20 1x39' }, 'WindlassObjectsFailed'],
  [{ windlass_drifted: '0x50 1x9' }],
  [{ windlass_drifted: '0x40 1x19' }, 'WindlassDrifted'],
  [{ windlass_drift_checks_failing: '1x60' }, 'WindlassDriftCheckFailing'],
  [{ windlass_oldest_approval_age_seconds: '0+60x60' }],
  [{ windlass_oldest_approval_age_seconds: '84000+60x60' }, 'WindlassApprovalOverdue'],
  [{ [requests(502)]: '0+50x60' }, 'WindlassGatewayErrors'],
  [{ 'up{job="windlass"}': '1x40 0x19' }, 'WindlassPodDown'],
];

test('each alert fires on its trouble, and on nothing else', async (context) => {
  expect(new Set(STORIES.flatMap(([, ...alerts]) => alerts))).toEqual(new Set(ALERTS.map(({ alert }) => alert)));
  const tests = STORIES.map(([trouble, ...alerts]) => ({
    interval: '1m',
    input_series: Object.entries({ ...HEALTHY, ...trouble }).map(([series, values]) => ({
      series,
      values: values.replace(/(^| )(\d+)x/g, '$1$2+0x'),
    })),
    promql_expr_test: [
      {
        expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
        eval_time: '60m',
        exp_samples: alerts.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
      },
    ],
  }));
  await promtool(context, 'test', { rule_files: [ALERTS_FILE], tests });
});

test("the dashboard's queries are valid", async (context) => {
  const rules = QUERIES.map((query, index) => ({
    record: `q${index}`,
    expr: query.replaceAll('$__rate_interval', '5m'),
  }));
  await promtool(context, 'check', { groups: [{ name: 'dashboard', rules }] });
});
