import { controllerRevisions } from '../../api/objects.js';
import { feature as test } from '../support/feature.js';
import { approve, awaited } from './support.js';

export function concurrency() {
  test('members wait in order of arrival, the lowest limit counts, and an undo goes first', async ({ box, expect }) => {
    const member = (name, limit, fields = {}) =>
      box.create(name, {
        provision: box.job(`+${name}`, box.gate(name)),
        concurrency: { group: 'pg', limit },
        ...fields,
      });
    await member('asked', 1, { approval: 'Always' });
    const plan = await awaited(box, 'asked');
    await member('first', 2, { provision: box.job('+first', `${box.gate('first')}; exit 1`), retry: { attempts: 1 } });
    await box.noted('+first');
    for (const name of ['z', 'y']) {
      await member(name, 2);
      expect((await box.reason(name, 'WaitingForSlot')).ready.message).toBe(
        'Waiting for the slot of group pg. Held by first',
      );
    }
    await approve(box, 'asked', plan);
    await box.reason('asked', 'WaitingForSlot');
    box.open('first');
    await box.says('y', /Held by z/);
    for (const name of ['z', 'y', 'asked']) box.open(name);
    await box.phase('asked', 'Ready');
    expect(box.ledger()).toEqual(['+first', '-first', '+z', '+y', '+asked']);
    await Promise.all(['first', 'z', 'y', 'asked'].map((name) => box.deleted(name)));
    expect(await box.names(controllerRevisions)).toEqual([]);
  });

  test('a backoff holds no slot', async ({ box, expect }) => {
    const concurrency = { group: 'pg', limit: 1 };
    await box.create('flaky', { provision: box.job('+flaky', 'exit 1'), concurrency, retry: { initialBackoff: '1h' } });
    await box.reason('flaky', 'AttemptFailed');
    await box.provisioned('next', { concurrency });
    expect(box.ledger()).toEqual(['+flaky', '+next']);
  });
}
