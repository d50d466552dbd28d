import { appDeployments, MAX_DEPENDENCIES } from '../../api/app-deployment.js';
import { jobs, namespaces, pods, resource } from '../../api/objects.js';
import { feature as test } from '../support/feature.js';
import { grant } from '../support/rights.js';
import { until } from '../support/until.js';

const withContainers = (containers) => ({ template: { spec: { containers } } });
const names = (count) => Array.from({ length: count }, (_, index) => `d${index}`);

test.for([
  [{ provision: undefined }, 'exactly one of provision, manifests and workflow'],
  [{ provision: {} }, 'spec.provision.template: Required'],
  [{ teardown: withContainers([]) }, 'spec.teardown.template.spec.containers'],
  [{ teardown: { template: { spec: null, containers: [] } } }, 'spec.teardown.template.spec: Required'],
  [{ provision: withContainers([{ name: 'a' }]) }, 'spec.provision.template.spec.containers[0].image'],
  [{ provision: withContainers([{ name: 'a', image: 'b', env: { A: 'b' } }]) }, 'containers[0].env'],
  [
    { provision: withContainers([{ name: 'a', image: 'b', env: [{ name: 'A', value: 1 }] }]) },
    'containers[0].env[0].value',
  ],
  [{ timeout: '1d' }, 'must be a duration from 1s to 8760h'],
  [{ timeout: 60 }, 'spec.timeout'],
  [{ timeout: '0s' }, 'spec.timeout'],
  [{ retry: { attempts: 0 } }, 'spec.retry.attempts'],
  [{ retry: { maxBackoff: '1 minute' } }, 'spec.retry.maxBackoff'],
  [{ onFailure: 'keep' }, 'spec.onFailure'],
  [{ dependencies: ['Not_A_Name'] }, 'spec.dependencies[0]'],
  [{ dependencies: names(MAX_DEPENDENCIES + 1) }, `spec.dependencies: Too many: ${MAX_DEPENDENCIES + 1}`],
  [{ secretOutputs: ['a/b'] }, 'spec.secretOutputs[0]'],
  [{ dependsOn: ['a'] }, 'unknown field "spec.dependsOn"'],
])('the schema refuses, naming $1', async ([spec, field], { box, expect }) => {
  await expect(box.create('app', spec)).rejects.toThrow(field);
});

test('opId cannot be changed, added or removed', async ({ box, expect }) => {
  await box.create('with', { opId: 'a' });
  await box.create('without');
  for (const [name, opId] of [
    ['with', 'b'],
    ['with', null],
    ['without', 'a'],
  ]) {
    await expect(box.edit(name, { opId })).rejects.toThrow(/spec\.opId.*cannot be changed/);
  }
});

const misplaced = (job) => ({ template: { ...job.template, backoffLimit: 4 } });

test.for([
  [
    'a string as command',
    (box) => ({ provision: box.job('', '', { container: { command: 'create' } }) }),
    /^spec\.provision\.template\.spec\.containers\.command must be a list of strings, not a string/,
  ],
  [
    'backoffLimit one level too deep',
    (box) => ({ provision: misplaced(box.job('+app')) }),
    /unknown field "spec\.provision\.template\.backoffLimit"/,
  ],
  [
    'an invalid teardown',
    (box) => ({ teardown: box.job('-app', '', { pod: { restartPolicy: 'Always' } }) }),
    /spec\.teardown\.template\.spec\.restartPolicy/,
  ],
  [
    'a number as a value',
    (box) => ({ provision: box.job('', '', { container: { args: ['--port', 1] } }) }),
    /args must be a string \(put it in quotes\)/,
  ],
  [
    'a quantity that is none',
    (box) => ({ provision: box.job('', '', { container: { resources: { limits: { cpu: 'lots' } } } }) }),
    /^spec\.provision.*resources\.limits\.cpu of container main is "lots"/,
  ],
])(
  '%s is Stalled with the field named: nothing runs, others go on, deletion works',
  async ([, spec, message], { box, expect }) => {
    await box.create('app', spec(box));
    const { conditions } = await box.phase('app', 'Failed');
    expect(conditions.find(({ type }) => type === 'Stalled')).toMatchObject({
      reason: 'InvalidSpec',
      message: expect.stringMatching(message),
    });
    expect(await box.names(jobs)).toEqual([]);
    await box.provisioned('other');
    await box.deleted('app');
    expect(box.ledger()).toEqual(['+other']);
  },
);

test('a corrected spec runs, and an invalid update leaves what is provisioned alone', async ({ box, expect }) => {
  const broken = misplaced(box.job('broken'));
  await box.create('app', { provision: broken });
  await box.reason('app', 'InvalidSpec');
  await box.edit('app', { provision: box.job('+app') });
  await box.phase('app', 'Ready');
  await box.edit('app', { provision: broken });
  await box.reason('app', 'InvalidSpec');
  await box.deleted('app');
  expect(box.ledger()).toEqual(['+app', '-app']);
});

test('what Pod Security would refuse is Stalled before anything runs', async ({ box, expect }) => {
  const labels = { 'pod-security.kubernetes.io/enforce': 'baseline' };
  await box.kube.merge(namespaces, { name: box.namespace }, { metadata: { labels } });
  await box.create('app', { teardown: box.job('-app', '', { pod: { hostNetwork: true } }) });
  expect((await box.reason('app', 'InvalidSpec')).ready.message).toMatch(/^spec\.teardown: violates PodSecurity/);
  expect(box.ledger()).toEqual([]);
});

test('only someone who may create Jobs can create an AppDeployment or change its spec', async ({ box, expect }) => {
  const own = { apiGroups: [appDeployments.group], resources: [appDeployments.plural], verbs: ['*'] };
  const asSam = (args, input = '') => box.kubectl(['--as=sam', ...args], input);
  const manifest = JSON.stringify(box.manifest('by-sam'));
  const refusal = `sam may not create jobs in namespace ${box.namespace}`;
  await grant(box.kube, box.namespace, 'sam', [own]);
  // A new policy takes the API server a moment to load.
  await until('the policy', async () =>
    (await asSam(['create', '--dry-run=server', '-f', '-'], manifest)).output.includes(refusal),
  );

  await box.provisioned('app');
  const patch = ['patch', 'appdeployment', 'app', '--type=merge', '-p', '{"spec": {"timeout": "2h"}}'];
  const image = [{ op: 'replace', path: '/spec/teardown/template/spec/containers/0/image', value: 'other' }];
  expect((await asSam(patch)).output).toContain(refusal);
  expect((await asSam(['patch', 'appdeployment', 'app', '--type=json', '-p', JSON.stringify(image)])).output).toContain(
    refusal,
  );
  expect((await asSam(['label', 'appdeployment', 'app', 'team=a'])).code).toBe(0);
  expect((await asSam(['delete', 'appdeployment', 'app'])).code).toBe(0);

  await grant(box.kube, box.namespace, 'sam', [own, { apiGroups: ['batch'], resources: ['jobs'], verbs: ['create'] }]);
  expect((await asSam(['create', '-f', '-'], manifest)).code).toBe(0);
  await box.phase('by-sam', 'Ready');
});

test('a policy that refuses pods without an owner does not refuse the dry run', async ({ box, expect }) => {
  const matching = {
    resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': box.namespace } },
  };
  const expression = "object.metadata.?ownerReferences.orValue([]).exists(o, o.kind == 'Job' && o.controller)";
  const metadata = { name: box.namespace };
  await box.kube.create(admission('ValidatingAdmissionPolicy', 'validatingadmissionpolicies'), {
    metadata,
    spec: { matchConstraints: matching, validations: [{ expression, message: 'no bare pods' }] },
  });
  await box.kube.create(admission('ValidatingAdmissionPolicyBinding'), {
    metadata,
    spec: { policyName: metadata.name, validationActions: ['Deny'] },
  });
  const bare = { metadata: box.at('bare'), spec: box.job('').template.spec };
  const refusal = () => box.kube.create(pods, bare, { dryRun: true }).then(String, ({ message }) => message);
  await expect.poll(refusal, { timeout: 60_000 }).toContain('no bare pods');
  await box.provisioned('app');
});

function admission(kind, plural?) {
  return resource('admissionregistration.k8s.io/v1', kind, plural);
}
