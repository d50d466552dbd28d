import { appDeployments } from '../../api/app-deployment.js';
import { controllerRevisions } from '../../api/objects.js';
import { Windlass } from '../../sdk/index.js';
import { cli } from '../support/cli.js';
import { feature as test } from '../support/feature.js';
import { ProviderBox, version } from '../support/provider-box.js';
import { until } from '../support/until.js';
import { succeeds } from './support.js';

export function history() {
  test('history lists how each change ended, and rollback applies the last good spec', async ({ box, expect }) => {
    await box.provisioned('db', { revisionHistoryLimit: 3 });
    await box.edit('db', { provision: box.job('v2'), timeout: '5m' });
    await box.phase('db', 'Ready');
    const { spec: second } = await box.get('db');
    await box.edit('db', { provision: box.job('v3', 'echo ERROR: no such role; exit 1'), retry: { attempts: 1 } });
    await box.reason('db', 'ProvisionFailed');
    const listed = await succeeds(cli(box, 'history appdeployment/db'));
    expect(listed).toMatch(
      /^2 .*Succeeded.*Changed provision.*containers\[main\].command.*timeout\n3 .*Failed.*no such role/m,
    );

    await box.kube.merge(appDeployments, box.at('db'), {
      metadata: { labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } },
    });
    expect(await succeeds(cli(box, 'rollback appdeployment/db'))).toMatch(/Flux manages.*rolled back to revision 2/s);
    expect((await box.get('db')).spec).toEqual(second);
    const gone = await cli(box, 'rollback appdeployment/db --to 1').result();
    expect([gone.code, gone.output]).toEqual([1, expect.stringContaining('no revision 1. Its history has 2, 3, 4')]);
    expect(box.ledger()).toEqual(['+db', 'v2', 'v3', 'v2']);

    await box.edit('db', { approval: 'Always' });
    await box.phase('db', 'Ready');
    expect(await succeeds(cli(box, 'rollback appdeployment/db --dry-run'))).toContain(
      'approval will no longer be Always',
    );

    await box.edit('db', { approval: null, revisionHistoryLimit: 0, provision: box.job('v5') });
    await box.phase('db', 'Ready');
    await until('old revisions to go', async () => (await box.names(controllerRevisions)).length === 1);
  });

  test('a provider is rolled back to an earlier spec', async ({ box, expect }) => {
    const provider = new ProviderBox(box);
    await provider.installed();
    await provider.edit({ env: version(2) });
    await provider.ready();
    await succeeds(cli(box, `rollback serviceprovider/${provider.name}`));
    const { spec, status } = await provider.get();
    expect([spec.env, status.history.map(({ outcome }) => outcome)]).toEqual([version(1), Array(3).fill('Succeeded')]);
    await provider.deleted();
  });

  test('the typed client reruns, lists and rolls back', async ({ box, expect }) => {
    const windlass = new Windlass(box.stack.temporal);
    const address = { apiVersion: appDeployments.apiVersion, kind: appDeployments.kind, ...box.at('db') };
    await expect(windlass.rerun(address)).rejects.toMatchObject({ reason: 'NotFound' });
    await windlass.apply(box.manifest('db'));
    await expect(windlass.rollback(address)).rejects.toThrow('no earlier revision that succeeded');
    await windlass.apply(box.manifest('db', { provision: box.job('v2') }));
    await windlass.rerun(address);
    expect((await windlass.rollback(address)).phase).toBe('Ready');
    expect(box.ledger()).toEqual(['+db', 'v2', 'v2', '+db']);
    expect((await windlass.history(address)).map(({ changed, canRollBack }) => [changed?.length, canRollBack])).toEqual(
      [
        [undefined, false],
        [1, true],
        [0, true],
        [1, false],
      ],
    );
  });
}
