import {
  ActivityCancellationType,
  ApplicationFailure,
  CancellationScope,
  continueAsNew,
  proxyActivities,
  sleep,
} from '@temporalio/workflow';

const { work, note } = proxyActivities({
  startToCloseTimeout: '1 hour',
  retry: { maximumAttempts: 1 },
  cancellationType: ActivityCancellationType.ABANDON,
});

export async function up(argument) {
  const { namespace, input, dependencies } = argument;
  await work(namespace, input.name, input.step, argument);
  if (input.fails) throw ApplicationFailure.nonRetryable('the inventory is full');
  const given = Object.values(dependencies)
    .map(({ value }) => value)
    .sort();
  return 'result' in input ? input.result : { value: `${input.name}:${input.step}(${given})` };
}

export async function down(argument) {
  await work(argument.namespace, argument.input.name, 'down', argument);
}

/** Like a well-behaved program, it cleans up when it is cancelled, and then ends without an error. */
export async function endless(argument) {
  const { namespace, input } = argument;
  if (!argument.continued) await continueAsNew({ ...argument, continued: true });
  try {
    await note(namespace, 'waiting');
    await sleep('1 day');
  } catch {
    await CancellationScope.nonCancellable(() => work(namespace, input.name, 'cleanup', argument));
  }
  return { value: 'unfinished' };
}
