// What the first page of an install takes: a name, a namespace and an edition.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LABEL_PATTERN, NAME_PATTERN } from '../../api/names.js';
import { HostImage } from '../../local-cluster/node/images.js';
import { NODE_NAME } from '../../local-cluster/node/identity.js';
import { LOCAL_IMAGES, LOCAL_NODE, localObstacle, willNeverStart } from '../../plan/app/local-node.js';
import {
  editionChoices,
  EXAMPLE_CATALOG,
  findInCatalog,
  nameProblem,
  namespaceProblem,
} from '../../sdk/catalog/index.js';
import { seeded } from '../properties/seed.js';

test.for([
  ['', 'It cannot be empty.'],
  ['hello-', 'It must end with a letter or a digit.'],
  ['.hello', 'It must start with a letter or a digit.'],
  ['a..b', 'Each dot needs a letter or a digit on both sides.'],
  ['a-.b', 'Each dot needs a letter or a digit on both sides.'],
  ['a'.repeat(260), 'It can have at most 253 characters, and it has 260.'],
  ['Hello', 'It can have only lower-case letters, digits, hyphens and dots, and it has "H".'],
  ['a b', 'It can have only lower-case letters, digits, hyphens and dots, and it has a space.'],
])('the rule that name %# breaks is named', ([name, problem]) => {
  expect(nameProblem(name)).toBe(problem);
});

test('the rules refuse exactly what Kubernetes does', () => {
  const names = fc.string({ unit: fc.constantFrom('a', '0', '-', '.', 'A'), maxLength: 6 });
  const agrees = (name) =>
    !nameProblem(name) === NAME_PATTERN.test(name) && !namespaceProblem(name) === LABEL_PATTERN.test(name);
  fc.assert(fc.property(names, agrees), { ...seeded, numRuns: 2000 });
});

test('an edition named local is preselected on the local cluster, and on no other', async () => {
  const grafana = await findInCatalog(EXAMPLE_CATALOG, 'grafana');
  expect(editionChoices(grafana)).toEqual([
    { name: 'latest', unlisted: false },
    { name: 'local', unlisted: true },
  ]);
  expect(editionChoices(grafana, localObstacle)).toEqual([
    { name: 'local', unlisted: false },
    { name: 'latest', unlisted: false, obstacle: 'the local node mounts no volumes' },
  ]);
});

test('on the local cluster, editions that can run come before those that cannot', () => {
  const specs = {
    stored: { image: 'node', volumes: [{ name: 'data' }] },
    foreign: { image: 'example.com:5000/node' },
    served: { image: 'node', services: [{ db: { package: '@provisioner/appengine@^1', image: 'mysql:8' } }] },
    plain: { image: 'docker.io/library/node:22' },
    unwaited: { image: 'mysql', wait: false },
    unknown: { package: '@acme/db', image: 'mysql' },
  };
  const editions = Object.entries(specs).map(([name, provisioner]) => ({
    name,
    isDefault: false,
    spec: { provisioner },
  }));
  const choices = editionChoices({ appId: 'wiki', package: '@provisioner/appengine', editions }, localObstacle);
  expect(choices.map(({ name, obstacle }) => [name, obstacle])).toEqual([
    ['plain', undefined],
    ['unwaited', undefined],
    ['unknown', undefined],
    ['stored', 'the local node mounts no volumes'],
    ['foreign', 'the local node cannot run the image example.com:5000/node'],
    ['served', 'the local node cannot run the image mysql:8'],
  ]);
});

test('what is assumed of the local node is what it does', () => {
  expect(LOCAL_NODE).toBe(NODE_NAME);
  expect(() => new HostImage('mysql')).toThrow(`stands in only for ${LOCAL_IMAGES.join(', ')}.`);
});

test("only the local node's refusal of the present template ends a wait", () => {
  const podSpec = (image) => ({ containers: [{ name: 'web', image }] });
  const pod = (nodeName) => ({
    metadata: {},
    spec: { ...podSpec('mysql'), nodeName },
    status: { containerStatuses: [{ name: 'web', state: { waiting: { reason: 'ErrImagePull' } } }] },
  });
  const workload = (image) => ({ spec: { template: { spec: podSpec(image) } } });
  expect(willNeverStart(pod(LOCAL_NODE), workload('mysql'))).toBe(true);
  expect(willNeverStart(pod(LOCAL_NODE), workload('node'))).toBe(false);
  expect(willNeverStart(pod('worker-1'), workload('mysql'))).toBe(false);
});
