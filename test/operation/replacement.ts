import { appDeployments } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import { operations } from '../../api/operation.js';
import { feature as test } from '../support/feature.js';
import { replace, replaceAndRecover } from '../support/replace.js';
import { emit } from '../support/sandbox.js';
import { Environment } from './environment.js';

export function replacement() {
  test('kubectl replace runs nothing again, whether it is working, suspended or settled', async ({ box, expect }) => {
    const env = new Environment(box);
    const recover = async (name, given = {}) => {
      await replaceAndRecover(box, appDeployments, box.at(await env.child(name)));
      await replaceAndRecover(box, operations, env.at, given);
    };
    const db = (host, script = '') => env.running('db', `+db ${host}`, `${script}\n${emit({ host })}`);
    await env.provisioned([db('a'), env.running('web', '+web 1', '', ['db'])]);
    await recover('db');

    await env.edit({ applications: [db('b', box.gate('go')), env.running('web', '+web 2', '', ['db'])] });
    await box.noted('+db b');
    await env.status('holding web', ({ applications }) => applications[1].held);
    await recover('web');

    await env.annotate('suspend', 'true');
    await env.reason('Suspended');
    box.open('go');
    await box.phase(await env.child('db'), 'Ready');
    // Only its holds now keep web from running its old spec on the new outputs.
    await recover('web', { annotations: { [ANNOTATION.suspend]: 'true' } });
    await env.annotate('suspend', null);
    await env.phase('Reconciled');

    await replace(box, appDeployments, box.at(await env.child('web')));
    await env.deleted();
    expect(box.ledger()).toEqual(['+db a', '+web 1', '+db b', '+web 2', '-web', '-db']);
  });

  test('one that was restored and has failed still counts as restored after kubectl replace', async ({
    box,
    expect,
  }) => {
    const env = new Environment(box);
    const annotations = { [ANNOTATION.provisionedBy]: 'an-earlier-uid' };
    await env.create([env.running('db', '+db', 'exit 1')], {}, { annotations });
    await env.reason('ProvisionFailed');
    await replaceAndRecover(box, operations, env.at);
    await env.edit({ applications: [env.running('cache', '+cache', 'exit 1')] });
    await env.says(/cache failed.*restored or taken over$/);
    expect(box.ledger()).toEqual(['+db', '+cache']);
  });
}
