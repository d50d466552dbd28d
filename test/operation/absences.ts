import { appDeployments } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import { operations } from '../../api/operation.js';
import { feature as test } from '../support/feature.js';
import { replaceAndRecover } from '../support/replace.js';
import { Sandbox } from '../support/sandbox.js';
import { Environment } from './environment.js';
import { tryDeleting } from './namespace.js';

const ID = '0123456789abcdef0123456789abcdef';
const LONG = 'a-name-so-long-that-the-original-shortens-it';

/** Each arranges what it needs, and gives what to do while Windlass is down, which gives what to check afterwards. */
const STORIES = {
  async expiry(env: Environment, expect) {
    await env.provisioned([env.app('db')], { ttl: '1h', onExpiry: 'Keep' });
    return async () => {
      await env.edit({ ttl: '1s' });
      return async () => {
        await env.phase('Expired');
        expect(env.box.ledger()).toEqual(['+db', '-db']);
        expect(await tryDeleting(env.box, 'allowed')).toBe('allowed');
      };
    };
  },

  async takeover(env: Environment, expect) {
    const { box } = env;
    const leave = async (kind, manifest, status) => {
      const metadata = { ...manifest.metadata, finalizers: kind.inheritedFinalizers };
      const object = await box.kube.create(kind, { ...manifest, metadata });
      await box.kube.merge(
        kind,
        metadata,
        { status: { ...status, conditions: [], observedGeneration: null } },
        'status',
      );
      return object;
    };
    return async () => {
      // The original never passed this edit of web on.
      const applications = [env.app(LONG), env.running('web', '+edited', '', [LONG])];
      const status = { phase: 'Reconciled', operationId: ID, cacheKey: 'abc' };
      const { apiVersion, kind, metadata } = await leave(
        operations,
        { metadata: env.at, spec: { applications } },
        status,
      );
      const ownerReferences = [{ apiVersion, kind, name: env.name, uid: metadata.uid, controller: true }];
      const names = { [LONG]: `${ID.slice(0, 26)}-${LONG.slice(0, 36)}`, web: `${ID}-web` };
      const uids = [];
      for (const { name, retry, ...spec } of [env.app(LONG), env.app('web', [LONG])]) {
        const child = { metadata: { ...box.at(names[name]), ownerReferences }, spec: { ...spec, opId: ID } };
        uids.push((await leave(appDeployments, child, { phase: 'Ready' })).metadata.uid);
      }
      expect(await tryDeleting(box, 'refused')).toContain('Operation env still owes a teardown');
      return async () => {
        expect(await env.phase('Reconciled')).toMatchObject({ operationId: ID, cacheKey: 'abc', ready: '2/2' });
        expect((await env.children()).map(({ metadata }) => metadata.uid).sort()).toEqual(uids.sort());
        // The mark of the accepted difference is put back, so the edit is still not run.
        await replaceAndRecover(box, appDeployments, box.at(names.web));
        await env.phase('Reconciled');
        await env.deleted();
        expect(box.ledger()).toEqual(['-web', `-${LONG}`]);
      };
    };
  },

  async restore(env: Environment, expect) {
    const { box } = env;
    const applications = [env.running('db', '+db', '[ ! -e restored ]'), env.app('api', ['db'])];
    const { operationId } = await env.provisioned(applications);
    const { annotations } = (await env.get()).metadata;
    expect(annotations[ANNOTATION.operationId]).toBe(operationId);
    await env.annotate('abandon', 'true');
    await env.deleted();
    return async () => {
      box.open('restored');
      await env.create(applications, {}, { annotations });
      const copy = new Environment(box, 'copy');
      await copy.create([env.app('a', ['a'])], {}, { annotations });
      return async () => {
        const status = await env.reason('ProvisionFailed');
        expect(status).toMatchObject({ operationId, message: expect.stringMatching(/restored or taken over$/) });
        expect((await copy.phase('Failed')).operationId).not.toBe(operationId);
        expect(box.ledger()).toEqual(['+db', '+api', '+db']);
        await env.deleted();
        expect(box.ledger().slice(3)).toEqual(['-api', '-db']);
      };
    };
  },
};

export function absences() {
  test('expiry holds, and what was restored or left by the original operator is taken on', async ({
    stack,
    expect,
  }) => {
    const arrange = async (story) => story(new Environment(await Sandbox.create(stack)), expect);
    const meanwhile = await Promise.all(Object.values(STORIES).map(arrange));
    await Promise.all(stack.processes.map((command) => command.stop()));
    const checks = await Promise.all(meanwhile.map((act) => act()));
    await stack.serve();
    await Promise.all(checks.map((check) => check()));
  });
}
