import { activityInfo } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';
import { baggageOf, CRON_ID_HEADER, type CronCall, internalUrl, tokenSecretName } from '../api/gateway.js';
import { secrets } from '../api/objects.js';
import { type System, systems } from '../api/system.js';
import { CRON_ATTEMPTS } from '../api/system-defaults.js';
import { readFenced } from '../controllers/fenced-read.js';
import { Owner, type ControllerContext } from '../controllers/owner.js';
import { inSlot } from '../controllers/system/cron-slots.js';
import { deleteSchedule } from '../controllers/system/schedules.js';
import { tokenIn } from '../controllers/system/token.js';
import { scheduleId, unshortenedScheduleId } from '../plan/system/cron.js';
import { messageOf } from '../platform/errors.js';
import { post } from '../platform/http.js';

const WORTH_REPEATING = [408, 429];

/** Calls the component in the version that is released at this moment, through the gateway like any other caller. */
export async function postCron(context: ControllerContext, call: CronCall): Promise<string> {
  const { object: system, fence } = await readFenced(context.kube, systems, { kind: systems.kind, ...call.system });
  try {
    return await tick({ ...context, kube: context.kube.behind(fence) }, call, system);
  } catch (error) {
    const isFinal =
      (error instanceof ApplicationFailure && error.nonRetryable) || activityInfo().attempt >= CRON_ATTEMPTS;
    const message = `The cron call to ${call.path} in app ${call.app} failed: ${messageOf(error)}`;
    if (system && isFinal) new Owner(systems, system, context).announce('CronFailed', message);
    throw error;
  }
}

async function tick(
  { kube, temporal, run }: ControllerContext,
  call: CronCall,
  system: System | undefined,
): Promise<string> {
  const { namespace, name } = call.system;
  const { release: version, schedules, settings } = system?.status ?? {};
  const [id, unshortened] = [scheduleId(call.system, call.key), unshortenedScheduleId(call.system, call.key)];
  if (id !== unshortened && run.id.startsWith(unshortened)) {
    await deleteSchedule({ kube, temporal }, unshortened);
    return `The Schedule ${id} takes over`;
  }
  if (!schedules?.includes(call.key)) {
    // Only a forced deletion leaves a Schedule behind.
    await deleteSchedule({ kube, temporal }, id);
    return 'The System no longer has this cron entry';
  }
  if (!version || !settings) return 'No version is released';
  const secret = await kube.get(secrets, { namespace, name: tokenSecretName(name) });
  if (!secret) throw new Error(`Secret ${tokenSecretName(name)} is missing`);

  const url = `${internalUrl(settings.gatewayInternalUrl, call.system, tokenIn(secret))}/${call.component}${call.path}`;
  const baggage = baggageOf({ system: `${namespace}/${name}`, version, app: call.app });
  const status = await inSlot(call, async () => {
    await kube.checkFences();
    return post(url, { headers: { baggage, [CRON_ID_HEADER]: run.id }, timeoutMs: call.timeoutMs });
  });
  const result = `${call.component} of version ${version} answered ${status}`;
  if (status < 300) return result;
  if (status >= 500 || WORTH_REPEATING.includes(status)) throw new Error(result);
  throw ApplicationFailure.nonRetryable(result, 'CronRefused');
}
