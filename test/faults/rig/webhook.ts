// Real admission webhooks.
import { readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { configMaps, resource } from '../../../api/objects.js';
import type { Stack } from '../../support/stack.js';
import { until } from '../../support/until.js';
import { serveOnLoopback } from './proxy.js';
import type { Trial } from './trial.js';

const configurations = resource('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration');

function admit({ apiVersion, kind, request }, response, patch) {
  const change = { patchType: 'JSONPatch', patch: Buffer.from(JSON.stringify(patch)).toString('base64') };
  const verdict = { uid: request.uid, allowed: true, ...(patch.length > 0 && change) };
  response.setHeader('content-type', 'application/json').end(JSON.stringify({ apiVersion, kind, response: verdict }));
}

function register({ kube, cluster }: Stack, name: string, url: string, scope: object) {
  const webhook = {
    name: 'faults.windlass.dev',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    failurePolicy: 'Fail',
    clientConfig: { url, caBundle: readFileSync(cluster.tls.ca, 'base64') },
    ...scope,
  };
  return kube.create(configurations, { metadata: { name }, webhooks: [webhook] });
}

/** Providers and components cannot ask for a grace period, and one that is held as it stops may need more than the usual 30 s. */
export async function prolongStops(stack: Stack) {
  const patch = [{ op: 'add', path: '/spec/terminationGracePeriodSeconds', value: 300 }];
  const server = await serveOnLoopback(stack.cluster.tls, async (incoming, response) =>
    admit(await json(incoming), response, patch),
  );
  const holds = (field: string) => `has(c.${field}) && c.${field}.exists(a, a.contains(' down began'))`;
  const isServer = "object.spec.restartPolicy == 'Always'";
  const expression = `${isServer} && object.spec.containers.exists(c, ${holds('args')} || ${holds('command')})`;
  await register(stack, 'prolong-stops', server.url, {
    rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['pods'], operations: ['CREATE'] }],
    matchConditions: [{ name: 'can-be-held', expression }],
  });
  return server;
}

/** For one trial's namespace. `patch` is a JSON patch for each object that it admits. While `down` is set, it drops every connection. */
export async function startWebhook(trial: Trial, resources: string[], operations: string[], patch = []) {
  const { kube, cluster } = trial.rig.stack;
  const webhook = { down: false, dropped: 0, close: async () => {} };
  let active = false;
  const server = await serveOnLoopback(cluster.tls, async (incoming, response) => {
    const review = await json(incoming);
    const isProbe = review.request.kind.kind === 'ConfigMap';
    active = true;
    if (webhook.down) return void (webhook.dropped++, response.destroy());
    admit(review, response, isProbe ? [] : patch);
  });
  const { metadata } = await register(trial.rig.stack, trial.id, server.url, {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': trial.id } },
    rules: [
      { apiGroups: ['*'], apiVersions: ['*'], resources, operations },
      { apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations: ['CREATE'] },
    ],
  });
  await until('the API server to call the webhook', async () => {
    await kube.create(configMaps, { metadata: trial.box.at('probe') }, { dryRun: true });
    return active;
  });
  webhook.close = () => kube.delete(configurations, metadata).finally(server.close);
  return webhook;
}
