// Deletes the AppDeployments of applications that are to go, without tearing down one that has only changed its name.
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { canonicalJson } from '../../api/digest.js';
import { ANNOTATION } from '../../api/labels.js';
import { secrets } from '../../api/objects.js';
import { isDeleted } from '../../api/requests.js';
import { whyRetained } from '../../plan/app-deployment/deletion-policy.js';
import type { Children } from '../../plan/operation/children.js';
import { looksTheSame } from '../../plan/operation/renames.js';
import type { Write } from '../../plan/operation/writes.js';
import { remove } from '../preconditions.js';
import type { Moved } from '../progress.js';
import type { OperationOwner } from './children.js';
import { writeAll } from './steps.js';

export async function removeApplications(owner: OperationOwner, children: Children, going: AppDeployment[]): Moved {
  const leaving = [...children].filter(([, child]) => going.includes(child));
  const staying = [...children].filter(([, child]) => !going.includes(child) && !isDeleted(child));
  const writes: Write[] = [];
  for (const [name, present] of leaving) {
    for (const [twin, child] of staying) {
      if (!looksTheSame(present, child) || !(await haveSameSecrets(owner, present, child))) continue;
      const why = `${twin} has the same teardown and outputs, and so is the same thing under another name`;
      writes.push({ name, present, annotations: { [ANNOTATION.retained]: why } });
      break;
    }
  }
  if (writes.length > 0) return writeAll(owner, writes);

  await owner.save();
  for (const child of going) await remove(owner.kube, appDeployments, child);
  for (const [name, child] of leaving) {
    const why = child.status?.owesTeardown && whyRetained(child);
    if (why) owner.announce('Retained', `Application ${name} is not torn down, because ${why}`);
  }
  return undefined;
}

/** The digests in status are salted, so only the values can be compared. One whose Secret is lost may be the same. */
async function haveSameSecrets(owner: OperationOwner, ...pair: AppDeployment[]): Promise<boolean> {
  const read = async ({ status }: AppDeployment): Promise<object | undefined> =>
    status?.secretOutputs && (await owner.kube.get(secrets, owner.beside(status.secretOutputs.secretName)))?.data;
  const [one, other] = await Promise.all(pair.map(read));
  return !one || !other || canonicalJson(one) === canonicalJson(other);
}
