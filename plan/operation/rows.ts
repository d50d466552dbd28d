// An Operation's timeline has a row for each application, while that is provisioned or torn down.
import { appDeployments } from '../../api/app-deployment.js';
import type { Operation } from '../../api/operation.js';
import type { Outcome, Row } from '../../api/progress.js';
import { applicationLabel } from '../app-deployment/names.js';
import { STOPPED } from '../rows.js';

const TORN_DOWN: Outcome = { result: 'succeeded', message: 'Torn down' };
const RETAINED: Outcome = { result: 'succeeded', message: 'Let go without teardown' };

export function applicationRows({ metadata: { namespace, name: operation }, status }: Operation): Row[] {
  const step = status?.work?.step ?? 'provision';
  return (status?.applications ?? []).flatMap(
    ({ name, appDeployment, phase, message = phase, held, retained }): Row[] => {
      if (!appDeployment || (held && phase !== 'Deleting')) return [];
      const label = applicationLabel(namespace, { operation, application: name });
      const delegate = { kind: appDeployments.kind, namespace, name: appDeployment, label };
      if (phase === 'Deleting' && retained)
        return [{ id: `down/${name}`, step, title: `Let go of application ${name}`, delegate, ifGone: RETAINED }];
      if (phase === 'Deleting')
        return [{ id: `down/${name}`, step, title: `Tear down application ${name}`, delegate, ifGone: TORN_DOWN }];
      const result = phase === 'Ready' ? 'succeeded' : phase === 'Failed' ? 'failed' : undefined;
      const title = `${step === 'rollback' ? 'Roll back' : 'Provision'} application ${name}`;
      return [{ id: `up/${name}`, step, title, delegate, ifGone: STOPPED, outcome: result && { result, message } }];
    },
  );
}
