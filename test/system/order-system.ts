// examples/order-system, for tests and the benchmark.
import { readFileSync } from 'node:fs';
import { parse, parseAllDocuments } from 'yaml';
import { configMaps } from '../../api/objects.js';
import { ROOT } from '../support/command.js';
import { steadyLoad, type SystemBox } from './support.js';

export const EXAMPLE = `${ROOT}examples/order-system`;

const APPS = Object.fromEntries(
  [...'abcd'].map((version) => [version, parse(readFileSync(`${EXAMPLE}/${version}.yaml`, 'utf8')).spec.apps]),
);

export const appsOf = (version: string) => APPS[version];

export const ANSWERS = {
  a: 'order-ui[a] api-srv[a]',
  b: 'order-ui[b] api-srv[a]',
  c: 'order-ui[b] api-srv[c]',
  d: 'order-ui[d] api-srv[c] reviews[d]',
};

/** Deploys, releases, rolls back and deprecates under load. Resolves to how often each answer came. */
export async function changeUnderLoad(system: SystemBox, pace = {}) {
  const { metadata, data } = parseAllDocuments(readFileSync(`${EXAMPLE}/0-system.yaml`, 'utf8'))[1].toJS();
  await system.kube.create(configMaps, { metadata: system.box.at(metadata.name), data });
  await system.add('b', appsOf('b'));
  await system.create({ release: 'b' });
  const load = steadyLoad((await system.reason('SystemReady')).url, pace);
  try {
    await load.sees('b');
    await system.deploy('c', appsOf('c'));
    for (const version of ['c', 'b']) {
      await system.release(version);
      await load.sees(version);
    }
    // All at once: the old version has to serve until the new one can, and only then be drained.
    await Promise.all([
      system.editVersion('b', { deprecated: true }),
      system.add('d', appsOf('d')),
      system.edit({ release: 'd' }),
    ]);
    await system.version('b', 'Deprecated');
    await load.sees('d');
  } catch (error) {
    await load.stop();
    throw error;
  }
  return load.stop();
}
