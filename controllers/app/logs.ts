// Keeps the logs of a failed attempt: what the provisioner printed, and that of a pod which crashed while it waited.
import type { Setback } from '../../plan/app/attempts.js';
import { describeExit } from '../../plan/jobs/failure.js';
import { keepLog } from '../kept-logs.js';
import { readOutput } from '../pod-logs.js';
import type { Provisioning } from './provision.js';

export async function withLogs(run: Provisioning, step: string, setback: Setback): Promise<Setback> {
  if (setback.waitsFor) return setback;
  const { lock, redactor, crashes } = run;
  const { owner } = lock;
  // The App's account may not read logs, so Windlass reads only those of the App's own objects.
  const own = owner.status.inventory ?? [];
  const [crash] = own.flatMap(({ kind, name }) => (run.current && crashes.get(`${kind}/${name}`)) ?? []);
  const output = crash && (await lock.retry(() => readOutput(owner, crash, { keys: [], values: redactor.values })));
  const about = { step, part: run.service ?? owner.object.metadata.name };
  const keep = [run.failedLog(), output?.log].map((log) => lock.change(() => keepLog(owner, about, log)));
  const logs = (await Promise.all(keep)).flatMap((kept) => kept ?? []);
  const { message } = setback;
  return {
    ...setback,
    message: crash ? message.replace(describeExit(crash), () => describeExit(crash, output?.errorLine)) : message,
    logs: logs.length > 0 ? logs : undefined,
  };
}
