// A real admission webhook for one trial's namespace.
import { readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { configMaps, resource } from '../../../api/objects.js';
import { until } from '../../support/until.js';
import { serveOnLoopback } from './proxy.js';
import type { Trial } from './trial.js';

const configurations = resource('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration');

/** `patch` is a JSON patch for each object that it admits. While `down` is set, it drops every connection. */
export async function startWebhook(trial: Trial, resources: string[], operations: string[], patch = []) {
  const { kube, cluster } = trial.rig.stack;
  const webhook = { down: false, dropped: 0, close: async () => {} };
  let active = false;
  const server = await serveOnLoopback(cluster.tls, async (incoming, response) => {
    const { apiVersion, kind, request } = await json(incoming);
    const isProbe = request.kind.kind === 'ConfigMap';
    active = true;
    if (webhook.down) return void (webhook.dropped++, response.destroy());
    const change = { patchType: 'JSONPatch', patch: Buffer.from(JSON.stringify(patch)).toString('base64') };
    const verdict = { uid: request.uid, allowed: true, ...(patch.length > 0 && !isProbe && change) };
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ apiVersion, kind, response: verdict }));
  });
  const { metadata } = await kube.create(configurations, {
    metadata: { name: trial.id },
    webhooks: [
      {
        name: 'faults.windlass.dev',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        failurePolicy: 'Fail',
        clientConfig: { url: server.url, caBundle: readFileSync(cluster.tls.ca, 'base64') },
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': trial.id } },
        rules: [
          { apiGroups: ['*'], apiVersions: ['*'], resources, operations },
          { apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations: ['CREATE'] },
        ],
      },
    ],
  });
  await until('the API server to call the webhook', async () => {
    await kube.create(configMaps, { metadata: trial.box.at('probe') }, { dryRun: true });
    return active;
  });
  webhook.close = () => kube.delete(configurations, metadata).finally(server.close);
  return webhook;
}
