// The service account as which an App's provisioners act. It has the ClusterRole windlass-app, in its namespace only.
import type { AppAddress } from '../api/app.js';
import { accountName } from '../api/app-names.js';
import { APP_ROLE } from '../api/app-rights.js';
import { accountUser, isMarkedFor, ownerMarks } from '../api/names.js';
import { configMaps, RBAC_GROUP, roleBindings, serviceAccounts } from '../api/objects.js';
import { Problem } from '../plan/problem.js';
import { authorityOf } from '../platform/kube/authority.js';
import { type Kube, resourcePath } from '../platform/kube/client.js';
import { isForbidden } from '../platform/kube/errors.js';
import { pause } from '../platform/time.js';
import type { Credentials } from '../provisioners/host/index.js';
import { Unavailable } from './session.js';

/** Kubernetes issues none for less. */
const SHORTEST_TOKEN_SECONDS = 600;
const BINDING_DELAYS_MS = [20, 50, 100, 250, 500, 1000];

function addressOfAccount({ namespace, name }: AppAddress): AppAddress {
  return { namespace, name: accountName(name) };
}

export function impersonate(kube: Kube, app: AppAddress): Kube {
  return kube.as(accountUser(addressOfAccount(app)));
}

/** Throws a Problem if the name is taken: someone else's account may have other rights. */
export async function ensureAccount(kube: Kube, app: AppAddress): Promise<void> {
  const ref = { kind: 'App', ...app };
  const at = addressOfAccount(app);
  const binding = {
    roleRef: { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name: APP_ROLE },
    subjects: [{ kind: 'ServiceAccount', ...at }],
  };
  for (const [resource, content] of [[serviceAccounts, {}] as const, [roleBindings, binding] as const]) {
    const live = await kube.get(resource, at);
    if (live && !isMarkedFor(live, ref)) throw new Problem(`${resource.kind} ${at.name} was not made by Windlass`);
    if (!live) await kube.create(resource, { metadata: { ...at, ...ownerMarks(ref) }, ...content });
  }
  // The authorizer hears of a binding some time after it is stored. A refusal before then would cost an attempt.
  for (const delay of BINDING_DELAYS_MS) {
    if (await hasRights(kube, app)) return;
    await pause(delay);
  }
  throw new Unavailable(
    'WaitingForCluster',
    `Waiting for the RoleBinding ${at.name} to give its account the ClusterRole ${APP_ROLE}`,
  );
}

/** Needs no right to bindings, which a user of the command line may lack. */
export async function hasAccount(kube: Kube, app: AppAddress): Promise<boolean> {
  const live = await kube.get(serviceAccounts, addressOfAccount(app));
  return live !== undefined && isMarkedFor(live, { kind: 'App', ...app });
}

/** Whether the RoleBinding of the App's account is in force. */
export async function hasRights(kube: Kube, app: AppAddress): Promise<boolean> {
  try {
    await impersonate(kube, app).get(configMaps, addressOfAccount(app));
    return true;
  } catch (error) {
    if (isForbidden(error)) return false;
    throw error;
  }
}

export async function issueCredentials({ transport }: Kube, app: AppAddress, forMs: number): Promise<Credentials> {
  const at = addressOfAccount(app);
  const expirationSeconds = Math.max(SHORTEST_TOKEN_SECONDS, Math.ceil(forMs / 1000));
  const { status } = await transport.json<{ status: { token: string } }>({
    method: 'POST',
    path: resourcePath(serviceAccounts, at, 'token'),
    body: { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenRequest', metadata: at, spec: { expirationSeconds } },
  });
  return { server: transport.server, ca: authorityOf(transport.cluster)?.toString(), token: status.token };
}
