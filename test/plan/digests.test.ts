// These values are stored in users' clusters. If one changes, an upgrade runs finished steps again or orphans objects.
import { expect, test } from 'vitest';
import { digest } from '../../api/digest.js';
import { jobName } from '../../api/names.js';
import { webhookSecretNames } from '../../api/provider-names.js';
import { inputDigest } from '../../plan/app-deployment/dependencies.js';
import { digestsOf } from '../../plan/provider/workloads.js';

test('a digest is the start of the SHA-256 of JSON with sorted keys', () => {
  expect(digest({ b: [1, null], a: 'é' })).toBe('3d92f6368f93f3cb');
});

test('a long Secret name is shortened as openMCP does it, with base32 of SHAKE128', () => {
  const { shared } = webhookSecretNames({ kind: 'ServiceProvider', name: 'x'.repeat(60) });
  expect(shared).toBe(`${'x'.repeat(41)}--yqyun3r4-webhook-tls`);
});

test('the digests of inputs, and generated names, stay as they are', () => {
  const app = { spec: { provision: { template: { spec: { containers: [{ name: 'a', image: 'b' }] } } } } };
  const dependency = { entry: 'db', name: 'db', object: { status: { outputs: { host: 'h' } } } };
  const provider = {
    kind: 'ServiceProvider',
    metadata: { name: 'p' },
    spec: { image: 'i', verbosity: 'INFO', runReplicas: 2, minReadySeconds: 5, metrics: {} },
    status: { namespace: 'n', settings: { environment: 'e', namespace: 'n' } },
  };
  expect([inputDigest(app, [dependency]), digestsOf(provider), jobName('provision', 'app', 2)]).toMatchInlineSnapshot(`
    [
      "1933b2ed1b23da93-1572514c6288776e",
      {
        "init": "f9065ca03d873f70",
        "initAttempt": "b00d64acd178d9a9",
        "run": "00023d436dc0bc2a",
      },
      "provision-app-2-4e5ef144",
    ]
  `);
});
