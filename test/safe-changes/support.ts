import { expect } from 'vitest';
import { appDeployments } from '../../api/app-deployment.js';
import { emit, type Sandbox } from '../support/sandbox.js';

/** A plan that notes `?name`, and finds changes unless the file `same` exists. */
export function planJob(box: Sandbox, name: string, summary = '1 to add') {
  const script = `echo "planning $OUTPUT_HOST"
if [ -e same ]; then ${emit({ changes: false })}; else ${emit({ changes: true, summary })}; fi`;
  return box.job(`?${name}`, script);
}

/** Resolves to the plan that the AppDeployment waits with, once that is another than `earlier`. */
export async function awaited(box: Sandbox, name: string, earlier?: { id: string }) {
  const waits = ({ ready, plan }) => ready.reason === 'AwaitingApproval' && plan.id !== earlier?.id;
  return (await box.status(name, 'awaiting approval', waits)).plan;
}

export function annotateApproval(box: Sandbox, name: string, id: string, user: string, claimed = user) {
  const annotations = { 'windlass.dev/approve': id, 'windlass.dev/approved-by': claimed };
  return box.kube.as(user).merge(appDeployments, box.at(name), { metadata: { annotations } });
}

/** As kubectl would, in the name of the cluster's administrator. */
export async function approve(box: Sandbox, name: string, { id }: { id: string }) {
  const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
  const { username } = (await box.kube.transport.json({ method: 'POST', path, body: {} })).status.userInfo;
  const annotations = { 'windlass.dev/approve': id, 'windlass.dev/approved-by': username };
  await box.kube.merge(appDeployments, box.at(name), { metadata: { annotations } });
  return username;
}

export async function succeeds(command) {
  const { code, output } = await command.result();
  expect(code, output).toBe(0);
  return output;
}
