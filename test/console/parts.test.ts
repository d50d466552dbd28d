import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergePatch, withEditedSpec } from '../../console/apps/edits.js';
import { flowForm, storeAnswers } from '../../console/apps/flow-form.js';
import { removeApp } from '../../console/apps/removal.js';
import { objectRoutes } from '../../console/objects/routes.js';
import { withdrawRelease } from '../../console/objects/versions.js';
import { rebase } from '../../console/page/apps/rebase.js';
import { layOut } from '../../console/page/detail/layout.js';
import { objectsIn } from '../../console/page/detail/objects.js';
import { seeded } from '../properties/seed.js';

const NONE_GENERATED = { secret: 'app-generated', keys: [] };
const NODE = { along: 180, across: 50 };

const graphs = fc
  .array(fc.array(fc.nat(11), { maxLength: 3 }), { minLength: 1, maxLength: 12 })
  .map((lists) => lists.map((after, id) => ({ id: String(id), after: after.map(String) })));

test('any graph is drawn without overlaps, and one without cycles reads forwards', () => {
  fc.assert(
    fc.property(graphs, fc.boolean(), (all, hasCycles) => {
      const vertices = all.map(({ id, after }) => ({ id, after: after.filter((other) => hasCycles || +other < +id) }));
      const { places, edges, along, across } = layOut(vertices, NODE);
      const boxes = [...places.values()];
      expect(boxes).toHaveLength(vertices.length);
      for (const box of boxes) {
        expect(box.along + NODE.along <= along && box.across >= 0 && box.across + NODE.across <= across).toBe(true);
        const near = boxes.filter((other) => other.along === box.along && Math.abs(other.across - box.across) < 50);
        expect(near).toHaveLength(1);
      }
      for (const { from, to } of hasCycles ? [] : edges) {
        expect(places.get(from).along).toBeLessThan(places.get(to).along);
      }
    }),
    seeded,
  );
});

test('a patch merges, and removes what is null or $unset', () => {
  const app = { metadata: { name: 'a' }, spec: { provisioner: { x: 1, y: 2, z: { keep: 1 } } } };
  const patched = mergePatch(app.spec, { provisioner: { x: null, y: '$unset', z: { add: [1] } } });
  expect(withEditedSpec(app, patched).spec).toEqual({ provisioner: { z: { keep: 1, add: [1] } } });
});

test.each([
  [{ provisioner: { services: [{ other: {} }] } }, 'the packages'],
  [{ provisioner: 'ignore' }, 'the packages'],
  [{ allowCallsFrom: ['*'] }, 'spec.allowCallsFrom'],
])('a component may not write %j', (spec, what) => {
  expect(() => withEditedSpec({ metadata: { name: 'a' }, spec: {} }, spec)).toThrow(`may not change ${what}`);
});

test('an App whose deletion fails gets its removal options back', async () => {
  const live = { metadata: { namespace: 'n', name: 'a', uid: 'u' }, spec: { provisioner: { size: 1 } } };
  const seen = [];
  const kube = {
    transport: { json: async () => ({ status: { allowed: true } }) },
    get: async () => live,
    replace: async (_kind, app) => seen.push(app.spec.provisioner.deprovision) && app,
    delete: () => Promise.reject(new Error('refused')),
  };
  const draft = { ...live, spec: { provisioner: { deprovision: { 'keep-vol': false } } } };
  await expect(removeApp(kube, draft)).rejects.toThrow('refused');
  expect(seen).toEqual([{ 'keep-vol': false }, undefined]);
});

test('a SystemDeployment can be suspended and resumed, and a template cannot', async () => {
  const written = [];
  const kube = {
    get: async () => ({ metadata: { namespace: 'n', name: 'a', uid: 'u' } }),
    merge: async (_kind, _at, { metadata }) => written.push(metadata.annotations),
  };
  const route = objectRoutes(kube, 'n').find(({ pattern }) => pattern.test('/api/objects/App/a/suspend'));
  const ask = (kind, action) => route.answer({ kind, name: 'a', uid: 'u', action });
  await ask('SystemDeployment', 'suspend');
  await ask('SystemDeployment', 'resume');
  await expect(ask('ClusterTemplate', 'suspend')).rejects.toThrow('has no workflow of its own');
  expect(written).toEqual([{ 'windlass.dev/suspend': 'true' }, { 'windlass.dev/suspend': null }]);
});

test.for([
  ['was refused', 'c', 'b', 'c', { release: 'b' }],
  ['would be the first', 'c', undefined, 'c', { release: null }],
  ['asks for no release', undefined, 'b', undefined, { release: 'b' }],
  ['has been carried out', 'c', 'c', 'c', undefined],
  ['has been changed', 'd', 'b', 'c', undefined],
])('withdrawing a request that %s', async ([, asked, released, seen, spec]) => {
  const object = { metadata: { resourceVersion: '7' }, spec: { release: asked }, status: { release: released } };
  const written = [];
  const withdrawal = withdrawRelease({ merge: async (_kind, _at, patch) => written.push(patch) }, { object }, seen);
  await (spec ? withdrawal : expect(withdrawal).rejects.toThrow('in the meantime'));
  expect(written).toEqual(spec ? [{ metadata: { resourceVersion: '7' }, spec }] : []);
});

test('the default of a plain question does not replace a secret of its name', async () => {
  const spec = { flow: { prompts: [{ name: 'KEY', default: 'usual' }] }, secrets: { KEY: '$answer' } };
  const { fields, answers } = await flowForm(spec, { KEY: 'kept' }, {}, NONE_GENERATED);
  expect([fields[0].type, fields[0].value, answers]).toEqual(['password', undefined, {}]);
});

test('a flow is answered into the spec and the secrets of a package that does not ask it', async () => {
  const prompts = [
    { name: 'PORT', type: 'number', default: 80 },
    { name: 'OLD', type: 'password' },
    { name: 'NEW', type: 'password' },
  ];
  const [spec, secrets] = [{ flow: { prompts } }, {}];
  const { fields, answers } = await flowForm(spec, { OLD: 'kept' }, { OLD: '', NEW: 'typed' }, NONE_GENERATED);
  expect(JSON.stringify(fields)).not.toContain('kept');
  storeAnswers(spec, secrets, answers);
  expect([spec.configs, secrets]).toEqual([{ PORT: '80' }, { NEW: 'typed' }]);
});

test('variables that are written as a list are shown, and kept beside an answer', async () => {
  const prompts = [{ name: 'PORT', default: '80' }, { name: 'KEY' }];
  const spec = { flow: { prompts }, configs: ['PORT=8080', { MODE: 'quiet' }], secrets: [{ KEY: '$answer' }] };
  const { fields, answers } = await flowForm(spec, { KEY: 'kept' }, {}, NONE_GENERATED);
  expect(fields.map(({ type, value }) => [type, value])).toEqual([
    ['input', '8080'],
    ['password', undefined],
  ]);
  storeAnswers(spec, {}, answers);
  expect(spec.configs).toEqual({ PORT: '8080', MODE: 'quiet' });
});

test('a password is promised only while none has been generated', async () => {
  const spec = { flow: { prompts: [{ name: 'KEY', type: 'password', c6o: { generate: true } }] } };
  const hint = async (keys) => (await flowForm(spec, {}, {}, { ...NONE_GENERATED, keys })).fields[0].hint;
  expect(await hint([])).toBe('Leave it empty to have one generated. It will be in the Secret app-generated.');
  expect(await hint(['KEY'])).toBe('Leave it empty to keep the generated one, which is in the Secret app-generated.');
});

test("one page's answers are taken out of a draft and put back, and later pages' answers stay", () => {
  const before = { services: [{ db: null }, { cache: {} }], secrets: {} };
  const after = { services: [{ db: { size: 2 } }, { cache: {} }], secrets: { root: 'typed' } };
  const latest = { services: [{ db: { size: 2 } }, { cache: { ttl: 5 } }], secrets: { root: 'typed', pin: '1' } };
  const undone = rebase(latest, after, before);
  expect(undone).toStrictEqual({ services: [{ db: null }, { cache: { ttl: 5 } }], secrets: { pin: '1' } });
  expect(rebase(undone, before, after)).toEqual(latest);
});

test('an object that two steps share is listed once', () => {
  const node = (type, name, ...children) => ({ type, name, children });
  const api = node('Deployment', 'api', node('Pod', 'api'));
  const root = node(
    'SystemDeployment',
    'a',
    node('step', 'one', api),
    node('step', 'two', api, node('Service', 'api')),
  );
  const lines = objectsIn(root).map(({ node, depth }) => `${depth} ${node.type}`);
  expect(lines).toEqual(['0 Deployment', '1 Pod', '0 Service']);
});
