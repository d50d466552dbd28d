import { expect } from 'vitest';
import { apps as appKind } from '../../../api/app.js';
import { APP_ROLE_RULES } from '../../../api/app-rights.js';
import { RBAC_GROUP, roleBindings, serviceAccounts } from '../../../api/objects.js';
import { grant, untilAllowed } from '../../support/rights.js';
import { puppet } from '../app-box.js';
import { appTest as test } from '../fixture.js';

test("a provisioner's token is short-lived, and it and the helpers reach only the App's namespace", async ({
  apps,
}) => {
  const apply = `const { server, ca, token } = this.credentials;
    const { get } = await import('node:https');
    const status = (path) => new Promise((resolve) =>
      get(server + path, { ca, headers: { authorization: 'Bearer ' + token } }, (answer) => resolve(answer.statusCode)));
    const { iat, exp, sub } = JSON.parse(Buffer.from(token.split('.')[1], 'base64url'));
    const tried = (apiVersion, kind, namespace) =>
      this.apply({ apiVersion, kind, metadata: { name: 'x', namespace } }).catch((error) => error.message);
    await this.config('seen', { seen: JSON.stringify([
      sub, exp - iat,
      await status('/api/v1/namespaces/${apps.namespace}/configmaps'), await status('/api/v1/namespaces/default/configmaps'),
      await tried('v1', 'ConfigMap', 'default'), await tried('${RBAC_GROUP}/v1', 'Role')]) })`;
  await apps.install('app', puppet({ apply }));
  expect(JSON.parse((await apps.config('seen')).seen)).toEqual([
    `system:serviceaccount:${apps.namespace}:windlass-app-app`,
    600,
    200,
    403,
    expect.stringContaining("outside the App's namespace"),
    expect.stringContaining('forbidden'),
  ]);
});

test("an account that is someone else's is not used", async ({ apps }) => {
  await apps.kube.create(serviceAccounts, { metadata: apps.box.at('windlass-app-app') });
  await apps.add('app', puppet());
  expect((await apps.reason('app', 'InvalidSpec')).message).toContain('windlass-app-app was not made by Windlass');
  await apps.remove('app');
  expect(await apps.objects()).toEqual(['ServiceAccount/windlass-app-app']);
});

test('a provisioner does not run, and no attempt is spent, until its binding is in effect', async ({ apps }) => {
  await apps.install('app', puppet());
  const account = apps.box.at('windlass-app-app');
  const { subjects } = await apps.kube.get(roleBindings, account);
  await apps.kube.merge(roleBindings, account, { subjects: [] });
  await untilAllowed(apps.kube, account, { namespace: apps.namespace, resource: 'configmaps', verb: 'get' }, false);

  await apps.edit('app', { apply: `await this.config('made', { by: 'update' })` }, { retry: { attempts: 1 } });
  expect((await apps.reason('app', 'WaitingForCluster')).message).toContain('RoleBinding windlass-app-app');
  await apps.kube.merge(roleBindings, account, { subjects });
  await apps.reason('app', 'Running');
  expect(await apps.config('made')).toEqual({ by: 'update' });
});

test('an author needs every right that the provisioner gets', async ({ apps }) => {
  const own = { apiGroups: [appKind.group], resources: ['apps'], verbs: ['create'] };
  const tryAs = async (user, rules) => {
    await grant(apps.kube, apps.namespace, user, [own, ...rules]);
    const create = apps.kube.as(user).create(appKind, apps.manifest(user, 'ignore'), { dryRun: true });
    return create.then(() => 'allowed', String);
  };
  expect(await tryAs('full', APP_ROLE_RULES)).toBe('allowed');
  expect(await tryAs('first', APP_ROLE_RULES.slice(1))).toContain('first may not get configmaps');
  expect(await tryAs('last', APP_ROLE_RULES.slice(0, -1))).toContain('last may not get pods');
});
