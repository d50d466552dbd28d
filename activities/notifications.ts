import { ACCOUNT } from '../api/manifests/rbac.js';
import type { Notice } from '../api/notifications.js';
import { secrets } from '../api/objects.js';
import type { ControllerContext } from '../controllers/owner.js';
import { requestFor } from '../plan/notifications.js';
import { post } from '../platform/http.js';

const TIMEOUT_MS = 10_000;

/** The URL is a credential, so no error quotes it. */
export async function deliverNotice({ kube, settings }: ControllerContext, notice: Notice): Promise<string> {
  const receiver = settings.receivers?.find(({ name }) => name === notice.receiver);
  if (!receiver) throw new Error(`This worker has no receiver ${notice.receiver}`);
  const { namespace = settings.leaseNamespace ?? ACCOUNT.namespace, name, key } = receiver.urlSecret;
  const secret = await kube.get(secrets, { namespace, name });
  const url = Buffer.from(secret?.data?.[key] ?? '', 'base64')
    .toString()
    .trim();
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new Error(`Receiver ${receiver.name} needs a URL in the key ${key} of the Secret ${namespace}/${name}`);
  const { contentType, body } = requestFor(receiver.format, notice);
  const headers = { 'content-type': contentType, 'idempotency-key': notice.id };
  const status = await post(url, { headers, body: JSON.stringify(body), timeoutMs: TIMEOUT_MS, mayUseProxy: true });
  const result = `Receiver ${receiver.name} answered ${status}`;
  if (status >= 300) throw new Error(result);
  return result;
}
