// Owners whose objects really run: Jobs, Deployments and Windlass's own kinds.
import { deliverables } from '../../api/delivery.js';
import { deployments, jobs } from '../../api/objects.js';
import { operations } from '../../api/operation.js';
import { workloads } from '../../api/supply-chain.js';
import { Environment } from '../operation/environment.js';
import { cli } from '../support/cli.js';
import { ROOT } from '../support/command.js';
import { feature } from '../support/feature.js';
import { until } from '../support/until.js';
import { ChainBox } from './chain-box.js';

async function stampOperation(chain: ChainBox, spec: object) {
  const template = { apiVersion: operations.apiVersion, kind: 'Operation', metadata: { name: 'env' }, spec };
  await chain.grantAll();
  await chain.chain([chain.step('env', { template, healthRule: { singleConditionType: 'Ready' } })]);
  await chain.workload();
}

feature('examples/delivery promotes only a revision that has passed its test and staging', async ({ box, expect }) => {
  const { delivery } = new ChainBox(box);
  const commit = (commit: string) =>
    box.kube.merge(deliverables, box.at('storefront'), { spec: { source: { git: { ref: { commit } } } } });
  const revisions = async () =>
    (await box.list(deployments)).map(
      ({ metadata, spec }) => `${metadata.name} ${spec.template.spec.containers[0].env[0].value}`,
    );
  const applied = await cli(box, `apply -f ${ROOT}examples/delivery`).result();
  expect(applied.code, applied.output).toBe(0);
  expect(await revisions()).toEqual(['storefront-production one', 'storefront-staging one']);

  await commit('fails-tests');
  await delivery.status('Failed', ({ phase }) => phase === 'Failed', 'storefront');
  expect(await revisions()).toEqual(['storefront-production one', 'storefront-staging one']);
  await commit('never-ready');
  await delivery.says(/Step staging: the gate is shut.*pods of an earlier spec \(1 of 2\)/, 'storefront');
  expect(await revisions()).toEqual(['storefront-production one', 'storefront-staging never-ready']);

  const [plan, status] = await Promise.all(
    [`plan -f ${ROOT}examples/delivery`, 'status dlv/storefront'].map((line) => cli(box, line).result()),
  );
  expect(plan.stdout).toMatch(
    /1 +run +deliverable\/storefront +source .*may run +deliverable\/storefront +production/s,
  );
  expect(status.stdout).toMatch(/runnable\/storefront-test.*Ready.*staging.*Progressing.*production.*Waiting/s);
  await box.kube.delete(deliverables, box.at('storefront'));
});

feature('an owner follows its Operation through work, failure, a retry and its teardown', async ({ box, expect }) => {
  const chain = new ChainBox(box);
  const provision = `${box.gate('go')}; test -e mended`;
  const teardown = box.job('-db', `test ! -e mended || ${box.gate('down')}`);
  await stampOperation(chain, {
    applications: [new Environment(box).running('db', '+db', provision, undefined, { teardown })],
  });
  expect((await chain.status('not Ready', ({ ready }) => ready.status === 'False')).phase).toBe('Progressing');
  box.open('go');
  await chain.status('Failed', ({ phase }) => phase === 'Failed');

  box.open('mended');
  const retried = await cli(box, 'retry workload/app').result();
  expect(retried.code, retried.output).toBe(0);
  expect(box.ledger()).toEqual(['+db', '-db', '+db']);

  const deletion = cli(box, 'delete workload/app');
  await box.noted('-db', 2);
  expect((await chain.get(workloads, 'app')).metadata.deletionTimestamp).toBeDefined();
  expect(deletion.output).not.toMatch(/gone/i);
  box.open('down');
  expect((await deletion.result()).code).toBe(0);
  expect([await box.names(operations), await box.names(workloads)]).toEqual([[], []]);
});

feature('a deleted owner is not gone while its Operation stays, and hands requests on', async ({ box, expect }) => {
  const chain = new ChainBox(box);
  const teardown = box.job('-db', box.gate('never'));
  await stampOperation(chain, {
    applications: [new Environment(box).running('db', '+db', '', undefined, { teardown })],
  });
  await chain.reason('Ready');
  const late = await cli(box, 'delete workload/app --timeout 2s').result();
  expect([late.code, late.stdout]).toEqual([2, expect.stringContaining('0 of 1 gone')]);
  await box.noted('-db');
  expect((await cli(box, 'retry workload/app --no-wait').result()).stdout).toContain('operation/env asked to retry');
  expect((await cli(box, 'abandon workload/app --yes').result()).stdout).toContain('operation/env abandoned');
  await chain.gone(workloads, 'app');
});

feature("an abandoned owner's Operation goes without teardown", async ({ box, expect }) => {
  const chain = new ChainBox(box);
  await stampOperation(chain, { applications: [new Environment(box).app('db')] });
  await chain.reason('Ready');
  await chain.annotate('abandon', 'true');
  const { code, output } = await cli(box, 'delete workload/app').result();
  expect([code, box.ledger(), await box.names(operations)], output).toEqual([0, ['+db'], []]);
});

feature('a stamped Operation that has expired is made again only on a retry', async ({ box, expect }) => {
  const chain = new ChainBox(box);
  await stampOperation(chain, { ttl: '2s', applications: [new Environment(box).app('db')] });
  const expired = (after?: string) =>
    chain.status('Expired', ({ phase, steps }) => phase === 'Expired' && steps.env.applied.expiresAt !== after);
  const { ready, steps } = await expired();
  expect(ready.message).toContain('Operation env: it expired at');
  await chain.settled();
  expect(await box.names(operations)).toEqual([]);
  await chain.annotate('retry', '1');
  await expired(steps.env.applied.expiresAt);
});

feature.for(['immutable', 'mutable'])(
  'a Job with a TTL of 0 succeeds, once (%s)',
  async (lifecycle, { box, expect }) => {
    const chain = await new ChainBox(box).grantAll();
    const spec = box.job('+job', '', { ttlSecondsAfterFinished: 0, pod: { restartPolicy: 'Never' } });
    const template = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'job' }, spec };
    await chain.chain([chain.step('job', { lifecycle, template, healthRule: { singleConditionType: 'Complete' } })]);
    await chain.workload();
    await chain.reason('Ready');
    if (lifecycle === 'immutable')
      await until('the TTL to clear the Job', async () => (await box.names(jobs)).length === 0);
    await chain.annotate('retry', 'nothing has failed');
    await chain.reason('Ready');
    expect([box.ledger(), await box.names(jobs)]).toEqual([['+job'], lifecycle === 'mutable' ? ['job'] : []]);
  },
);

feature('windlass logs shows why a stamped Job has failed', async ({ box, expect }) => {
  const chain = await new ChainBox(box).grantAll();
  const spec = box.job('+job', 'echo 3 tests failed; exit 1', { pod: { restartPolicy: 'Never' } });
  const template = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'job' }, spec };
  await chain.chain([
    chain.step('test', { lifecycle: 'immutable', template, healthRule: { singleConditionType: 'Succeeded' } }),
  ]);
  await chain.workload();
  await chain.status('Failed', ({ phase }) => phase === 'Failed');
  expect((await cli(box, 'logs workload/app').result()).stdout).toContain('3 tests failed');
});
