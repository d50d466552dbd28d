import { apps } from '../../../api/app.js';
import { secrets } from '../../../api/objects.js';
import { TASK_QUEUE, workflowId } from '../../../api/workflows.js';
import { APP_SCENARIOS } from '../../faults/kinds/app.js';
import { Trial } from '../../faults/rig/trial.js';
import { outgrow, pin, rig, save, stack } from '../recorder.js';

const runOf = (trial: Trial) => trial.workflow('app');

async function cancelAt(trial: Trial, step: string, act: () => Promise<unknown>) {
  const release = trial.ledger.hold('app', step);
  await act();
  await trial.ledger.reaches('app', step);
  const run = await pin(runOf(trial));
  await run.cancel();
  await trial.sees('app', 'cancelled', ({ status }) => status.failure?.reason === 'Cancelled');
  release();
  await save('cancelled', run, 'CANCELLED');
}

async function outgrowWaitingFor(trial: Trial, answersSecret: string) {
  await trial.apply('app', { spec: { answersSecret } });
  await trial.reason('app', 'WaitingForSecret');
  await outgrow(runOf(trial), () => trial.box.kube.create(secrets, { metadata: trial.at(answersSecret) }));
}

const STORIES = {
  async plain(trial: Trial) {
    await trial.provision('app');
    await save('ready', runOf(trial), 'COMPLETED');
    await trial.provision('app', { step: 'again' });
    await save('ready', runOf(trial), 'COMPLETED');
    await trial.apply('app', { step: 'bad', fails: true });
    await trial.reason('app', 'UpdateFailed');
    await save('rolled-back', runOf(trial), 'FAILED');
    await trial.delete('app');
    await trial.gone('app');
    await save('gone', runOf(trial), 'COMPLETED');
  },
  async compensation(trial: Trial) {
    await trial.apply('app', { fails: true });
    await trial.reason('app', 'InstallFailed');
    await save('compensated', runOf(trial), 'FAILED');
  },
  async handover(trial: Trial) {
    trial.ledger.hold('app', 'up');
    await trial.apply('app');
    await trial.ledger.reaches('app', 'up');
    const run = await pin(runOf(trial));
    await trial.delete('app');
    await save('handed-over', run, 'COMPLETED');
  },
  async cancellations(trial: Trial) {
    await cancelAt(trial, 'first', () => trial.apply('app', { step: 'first' }));
    await trial.provision('app');
    await cancelAt(trial, 'second', () => trial.apply('app', { step: 'second' }));
  },
  async cancelledRemoval(trial: Trial) {
    const { metadata } = await trial.provision('app');
    await cancelAt(trial, 'down', () => trial.delete('app'));
    // A removal never gives up, so the only run that fails is one that finds an earlier cancellation.
    const ref = { kind: apps.kind, ...trial.at('app'), uid: metadata.uid };
    const options = { taskQueue: TASK_QUEUE, workflowId: workflowId(ref), args: [ref] };
    await save('failed', await stack.temporal.workflow.start('removeApp', options), 'FAILED');
  },
  async long(trial: Trial) {
    await outgrowWaitingFor(trial, 'one');
    await outgrowWaitingFor(trial, 'two');
  },
  async longRemoval(trial: Trial) {
    const { provisioner } = trial.scenario.spec(trial, 'app', {});
    const down = trial.ledger.job('app', 'down', { fails: true });
    await trial.provision('app', { spec: { provisioner: { ...provisioner, down }, retry: { initialBackoff: '5m' } } });
    await trial.delete('app');
    await trial.reason('app', 'AttemptFailed');
    const abandon = { metadata: { annotations: { 'windlass.dev/abandon': 'true' } } };
    await outgrow(runOf(trial), () => trial.box.kube.merge(apps, trial.at('app'), abandon));
  },
};

export async function record() {
  await Promise.all(Object.values(STORIES).map(async (story) => story(await Trial.create(rig, APP_SCENARIOS.App))));
}
