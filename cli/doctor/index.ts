import type { Reach } from '../../api/families.js';
import { messageOf } from '../../platform/errors.js';
import { Kube } from '../../platform/kube/client.js';
import type { KubeSettings } from '../../platform/kube/config.js';
import { isForbidden } from '../../platform/kube/errors.js';
import type { TemporalSettings } from '../../platform/settings.js';
import { temporalClient } from '../../platform/temporal.js';
import { temporalSecurity } from '../../platform/temporal-security.js';
import type { OutputFlags } from '../objects/options.js';
import { EXIT } from '../objects/outcomes.js';
import { type Colour, paint, printAs, safeLine } from '../objects/terminal.js';
import { checkAuthors, checkCrds, checkPolicies, checkRights, checkVersion, checkWatcher } from './cluster.js';
import { failed, type Finding, type CheckResult, warning } from './finding.js';
import { checkSearchAttributes, checkTemporal, checkWorkers } from './temporal.js';

const COLOURS: Record<Finding['result'], Colour> = { ok: 'green', warning: 'yellow', failed: 'red', skipped: 'dim' };

export async function doctor(flags: KubeSettings & Reach & TemporalSettings & OutputFlags): Promise<void> {
  const findings: Finding[] = [];
  const note = async (check: string, verdict: Promise<CheckResult> | undefined): Promise<boolean> => {
    const finding: Finding = {
      check,
      ...((await verdict) ?? { result: 'skipped', message: 'It needs what failed above' }),
    };
    findings.push(finding);
    if (!flags.output) print(finding);
    return finding.result === 'ok';
  };

  let kube: Kube | undefined;
  const connect = async (): Promise<CheckResult> => {
    const connected = Kube.connect(flags);
    const verdict = await checkVersion(connected);
    kube = connected;
    return verdict;
  };
  await note(
    'Cluster',
    connect().catch((error: unknown) =>
      failed(messageOf(error), 'Check KUBECONFIG and --context, and that `kubectl version` works.'),
    ),
  );
  await note('CRDs', kube && checkCrds(kube, flags).catch(explain));
  await note('Admission policies', kube && checkPolicies(kube, flags).catch(explain));
  await note('Authors', kube && checkAuthors(kube, flags).catch(explain));
  await note('Rights', kube && checkRights(kube, flags).catch(explain));

  const temporal = temporalClient({ ...flags, temporalSecurity: temporalSecurity() });
  const reached = (await note('Temporal', checkTemporal(temporal, flags, kube))) ? temporal : undefined;
  const [attributes, workers, watcher] = [
    reached && checkSearchAttributes(reached).catch(explain),
    reached && checkWorkers(reached, flags).catch(explain),
    kube && checkWatcher(kube, flags).catch(explain),
  ];
  await note('Search attributes', attributes);
  await note('Workers', workers);
  await note('Watcher', watcher);

  if (flags.output) await printAs(flags.output, { items: findings });
  if (findings.some(({ result }) => result === 'failed')) process.exitCode = EXIT.failed;
}

function explain(error: unknown): CheckResult {
  return isForbidden(error)
    ? warning(`Not checked: ${messageOf(error)}`, 'Run this as a cluster administrator.')
    : failed(messageOf(error), 'Run `windlass doctor` again, and read the log of the server that gave this answer.');
}

function print({ check, result, message, remedy }: Finding): void {
  console.log(`${paint(COLOURS[result], result.padEnd(8))} ${check.padEnd(19)} ${safeLine(message)}`);
  if (remedy) console.log(`${' '.repeat(29)}${safeLine(remedy)}`);
}
