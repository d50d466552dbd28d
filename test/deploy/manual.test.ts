// Whoever is on call finds every reason and every alert in the manual.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { REASONS } from '../../api/kinds.js';
import { ROOT } from '../support/command.js';
import { ALERTS } from './monitoring.js';

/** Warnings that only Events give, or that an object gives while Windlass carries on. */
const NEVER_STALLED = `
  Abandoned AttemptFailed CheckFailed ComponentsUnavailable CronFailed Drifted NoGateway PodBlocked PodFailed ProviderNotReady
  ProvisionerWarning RegistryUnavailable ReleaseProtected Repaired TakenOver UnknownError WaitingForCluster WaitingForSecret
  NoWorker WorkflowBlocked`;

/** The names in the first column of a section's tables. */
function listedUnder(page: string, heading: string) {
  const section = readFileSync(`${ROOT}docs/${page}`, 'utf8')
    .split(/^## /m)
    .find((text) => text.startsWith(`${heading}\n`));
  return section
    .match(/^\|[^|]*/gm)
    .flatMap((cell) => cell.match(/\w+(?=`)/g) ?? [])
    .sort();
}

test('every reason for which an object can be Stalled has a remedy', () => {
  const passing = NEVER_STALLED.trim().split(/\s+/);
  const warnings = Object.keys(REASONS).filter((reason) => REASONS[reason] === 'Warning' && !passing.includes(reason));
  expect(listedUnder('troubleshooting.md', 'When an object is Stalled')).toEqual(
    [...warnings, 'HealthyConditionRule'].sort(),
  );
});

test('every alert is listed', () => {
  expect(listedUnder('monitoring.md', 'Alerts')).toEqual(ALERTS.map(({ alert }) => alert).sort());
});
