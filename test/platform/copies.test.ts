import fc from 'fast-check';
import { appDeployments, VERSION_COLUMN } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import { Kube } from '../../platform/kube/client.js';
import { getThroughCopy, listThroughCopy } from '../../platform/kube/copies.js';
import { feature as test } from '../support/feature.js';

/** The same client, which also adds up the size of its answers. */
function metered({ transport }: Kube) {
  const meter = { bytes: 0 };
  const json = async (request) => {
    const answer = await transport.json(request);
    meter.bytes += JSON.stringify(answer).length;
    return answer;
  };
  return { meter, kube: new Kube({ json }) };
}

const suspended = (note = '') => ({ annotations: { [ANNOTATION.suspend]: 'true', note }, labels: { set: 'a' } });
const notes = (items) => items.map(({ metadata }) => [metadata.name, metadata.annotations.note]);

test('a long list is as fresh as a plain one after any change, for a fraction of the bytes', async ({
  box,
  expect,
}) => {
  const { kube, meter } = metered(box.kube);
  const selection = { namespace: box.namespace, labelSelector: 'set=a', versionColumn: VERSION_COLUMN };
  await Promise.all(Array.from({ length: 20 }, (_, index) => box.create(`app-${index}`, {}, suspended())));
  const changes = fc.sample(fc.tuple(fc.nat(3), fc.constantFrom('a', 'a', 'b')), { seed: 1, numRuns: 16 });
  let plainBytes = 0;
  for (const [turn, [index, set]] of changes.entries()) {
    const metadata = { labels: { set }, annotations: { note: `${turn}` } };
    await box.kube.merge(appDeployments, box.at(`app-${index}`), { metadata });
    const plain = await box.kube.list(appDeployments, selection);
    expect(notes(await listThroughCopy(kube, appDeployments, selection))).toEqual(notes(plain));
    plainBytes += JSON.stringify(plain).length;
  }
  expect(meter.bytes).toBeLessThan(plainBytes / 2);
});

test('a large object is fetched again only once it has changed', async ({ box, expect }) => {
  const { kube, meter } = metered(box.kube);
  const { metadata } = await box.create('large', {}, suspended('x'.repeat(100_000)));
  await box.reason('large', 'Suspended');
  const get = () => getThroughCopy(kube, appDeployments, metadata);
  (await get()).metadata.annotations.note = 'changed by the caller';
  expect((await get()).metadata.annotations.note).toHaveLength(100_000);
  expect(meter.bytes).toBeLessThan(150_000);

  await box.kube.merge(appDeployments, metadata, { metadata: { annotations: { note: 'edited' } } });
  expect((await get()).metadata.annotations.note).toBe('edited');
});
