import { feature as test } from '../support/feature.js';
import { Platform } from './support.js';

export function revisions() {
  // Its twenty environments would starve the tests beside it.
  test.sequential(
    'a broken revision touches at most maxParallel of 20 environments, and those are rolled back',
    async ({ box, expect }) => {
      const platform = new Platform(box);
      const version = (number: number, script = '') => ({
        rollout: { strategy: 'Progressive', maxParallel: 2 },
        outputs: {},
        template: {
          applications: [
            {
              name: 'web',
              parameters: ['branch'],
              retry: { attempts: 1 },
              provision: box.job(`v${number} $PARAM_BRANCH`, script),
            },
          ],
        },
      });
      const [team] = await Promise.all([platform.team(), platform.offer(version(1))]);
      const names = Array.from({ length: 20 }, (_, index) => `e${index}`);
      await Promise.all(names.map((name) => team.ready(name)));
      await platform.apply(version(2, 'exit 1'));
      const halted = await platform.status(
        ({ reason, rollout }) => reason === 'RolloutHalted' && rollout.moving.length === 0,
      );
      expect(halted.message).toMatch(/revision 2 has halted.*e[01] failed.*New orders get revision 1/s);
      for (const name of ['e0', 'e1'])
        expect((await team.status(name, 'Provisioned')).message).toContain('stays on revision 1');
      expect(box.ledger().slice(20).sort()).toEqual(['v1 e0', 'v1 e1', 'v2 e0', 'v2 e1']);
      expect((await team.ready('new')).blueprintRevision).toBe(1);
    },
  );

  test("a mistake in one team's edit does not halt the rollout", async ({ box, expect }) => {
    const platform = new Platform(box);
    const version = (number: number, script = '') => ({
      rollout: { strategy: 'Progressive', maxParallel: 1 },
      outputs: {},
      template: {
        applications: [{ name: 'web', parameters: ['branch'], provision: box.job(`v${number} $PARAM_BRANCH`, script) }],
      },
    });
    const [team] = await Promise.all([platform.team(), platform.offer(version(1))]);
    await Promise.all(['a', 'b'].map((name) => team.ready(name)));
    await platform.apply(version(2, box.gate('v2')));
    await box.noted('v2 a');
    await team.patch('a', { spec: { parameters: { branch: 'Not valid' } } });
    expect((await team.status('a', 'InvalidParameters')).failedRevision).toBeUndefined();
    await team.patch('a', { spec: { parameters: { branch: 'a' } } });
    box.open('v2');
    await platform.status(({ rollout }) => rollout?.state === 'Complete' && rollout.left === 0);
    expect(box.ledger().slice(2)).toEqual(['v2 a', 'v2 b']);
  });

  test('an environment stays on its revision until it names another, or a rollout moves it', async ({
    box,
    expect,
  }) => {
    const platform = new Platform(box);
    const version = (entry: string, fields = {}) => ({
      template: { applications: platform.applications(entry) },
      ...fields,
    });
    const [team] = await Promise.all([platform.team(), platform.offer(version('v1'))]);
    await Promise.all(['a', 'b', 'c'].map((name) => team.ready(name)));
    await platform.offer(version('v2'));
    await team.patch('a', { spec: { blueprint: { revision: 2 } } });
    await team.patch('b', { spec: { parameters: { branch: 'b2' } } });
    await Promise.all(['a', 'b'].map((name) => team.status(name, 'Provisioned')));
    expect(box.ledger().slice(6).sort()).toEqual(['v1 b2', 'v2 a']);

    await platform.apply(version('v3', { rollout: { strategy: 'Progressive' } }));
    const { revisions: counts } = await platform.status(
      ({ reason, rollout }) => reason === 'Offered' && rollout?.left === 0,
    );
    expect(counts.map(({ environments }) => environments)).toEqual([0, 1, 2]);
    expect(box.ledger().slice(8)).toEqual(['v3 b2', 'v3 c']);

    await platform.offer(version('v3', { limits: { minRevision: 3 } }));
    await team.patch('c', { spec: { blueprint: { revision: 1 } } });
    expect((await team.status('c', 'OrderRefused')).message).toContain('withdrawn its revisions before 3');
    expect((await team.status('a', 'Provisioned')).blueprintRevision).toBe(2);
  });
}
