import { isDeepStrictEqual } from 'node:util';
import type { Sandbox } from './sandbox.js';
import { until } from './until.js';

const marksOf = ({ metadata: { labels, annotations, finalizers, ownerReferences } }) => ({
  labels,
  annotations,
  // That of the original operator is not Windlass's to put back.
  finalizers: finalizers?.filter((name) => name.startsWith('windlass.dev/')),
  ownerReferences,
});

/** `kubectl replace` with a manifest that has the same content, and no metadata but a name and what is given. */
export async function replace(box: Sandbox, kind, at, given = {}) {
  const { metadata, status, ...content } = await box.kube.get(kind, at);
  const manifest = { ...content, metadata: { namespace: metadata.namespace, name: metadata.name, ...given } };
  // Kubectl reads the version and then writes, and gives up if status has changed in between.
  await until('kubectl replace to succeed', async () => {
    const { code, output } = await box.stack.kubectl(['replace', '-f', '-'], JSON.stringify(manifest));
    if (code !== 0 && !output.includes('the object has been modified')) throw new Error(output);
    return code === 0;
  });
}

/** Replaces the object, and waits until Windlass has put back every mark that it had. */
export async function replaceAndRecover(box: Sandbox, kind, at, given = {}) {
  const before = marksOf(await box.kube.get(kind, at));
  await replace(box, kind, at, given);
  let after;
  await until(
    () => `${JSON.stringify(after)} of ${kind.kind} ${at.name} to be ${JSON.stringify(before)} again`,
    async () => isDeepStrictEqual((after = marksOf(await box.kube.get(kind, at))), before),
  );
}
