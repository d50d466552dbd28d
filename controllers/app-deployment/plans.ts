// Records what the plan Job has found, before a provision or as a check for drift, and who has approved it.
import { randomBytes } from 'node:crypto';
import type { Pod } from '../../api/objects.js';
import type { Plan } from '../../api/safe-changes.js';
import type { Work } from '../../api/schema.js';
import { excerpt } from '../../api/text.js';
import { approverOf, currentPlan, findingsOf } from '../../plan/app-deployment/approval.js';
import { recordRerun } from '../../plan/app-deployment/reruns.js';
import { inOrder } from '../../plan/jobs/pods.js';
import { printable } from '../../plan/kept-logs.js';
import { attempt, Problem } from '../../plan/problem.js';
import { redact } from '../../plan/redaction.js';
import { endAttempt } from '../../plan/work.js';
import { keepJobLog } from '../jobs/logs.js';
import { readSecretsOf } from '../pod-logs.js';
import type { AppOwner } from './neighbours.js';
import { secretKeys, secretValues } from './secrets.js';

const SUMMARY_LENGTH = 1000;

/** The ID is random, so that an approval can be neither given in advance nor used again. */
export function recordPlan({ status }: AppOwner, plan: Omit<Plan, 'id' | 'since'>): void {
  status.plan = {
    ...plan,
    summary: plan.summary && excerpt(plan.summary, SUMMARY_LENGTH),
    id: randomBytes(6).toString('hex'),
    since: new Date().toISOString(),
  };
}

export function recordApproval(owner: AppOwner, input: string): void {
  const plan = (owner.status.plan = currentPlan(owner.object, input));
  const approver = plan?.changes && !plan.approvedBy ? approverOf(owner.object, plan) : undefined;
  if (!plan || !approver) return;
  plan.approvedBy = approver;
  owner.announce('Approved', `${approver} approved the plan ${plan.id}`);
}

async function readFindings(
  owner: AppOwner,
  work: Work,
  pods: Pod[],
): Promise<{ changes: boolean; summary?: string; isUnreadable?: boolean }> {
  const findings = attempt(() => findingsOf(inOrder(pods).at(-1)));
  const known = [...(await secretValues(owner, pods)), ...(await readSecretsOf(owner, pods))];
  const safe = (text: string): string => excerpt(redact(printable(text), known), SUMMARY_LENGTH);
  await keepJobLog(owner, { secretKeys, secretValues }, work, pods);
  if (!(findings instanceof Problem)) return { ...findings, summary: findings.summary && safe(findings.summary) };
  return { changes: true, summary: safe(`The plan's result cannot be read: ${findings.message}`), isUnreadable: true };
}

export async function planned(owner: AppOwner, work: Work, pods: Pod[]): Promise<void> {
  const { changes, summary } = await readFindings(owner, work, pods);
  recordPlan(owner, {
    generation: work.job?.generation ?? 0,
    input: work.input ?? '',
    changes,
    summary,
    logs: work.logs,
  });
}

export async function checked(owner: AppOwner, work: Work, pods: Pod[]): Promise<void> {
  const { object: app, status } = owner;
  const { changes, summary, isUnreadable } = await readFindings(owner, work, pods);
  if (isUnreadable && summary) {
    endAttempt(status, work, 'failed', summary);
    return checkFailed(owner, work, summary);
  }
  // What it has found is about a spec that has since been edited.
  if (work.job?.generation !== app.metadata.generation) return;
  const isNews = changes && !(status.drift?.found && status.drift.summary === summary);
  status.drift = { since: new Date().toISOString(), found: changes, ...(changes && { summary, logs: work.logs }) };
  if (isNews) owner.announce('Drifted', summary ?? 'The plan finds changes');
  if (changes && app.spec.drift?.action === 'Repair') recordRerun(app, 'it has drifted');
}

/** The next check comes at its usual time. */
export function checkFailed(owner: AppOwner, { logs }: Work, failure: string): void {
  const { status } = owner;
  status.drift = { ...status.drift, since: new Date().toISOString(), failure, logs: logs ?? status.drift?.logs };
  owner.announce('CheckFailed', failure);
}

/** Counts the time to the first check from now, and forgets what earlier ones found. */
export function restartChecks({ object, status }: AppOwner): void {
  status.drift = object.spec.drift && { since: new Date().toISOString() };
}
