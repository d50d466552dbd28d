// Finds other Apps, and reads the links from them.
import { type App, apps, type LinkState } from '../api/app.js';
import { describeAddress, linkSecretName } from '../api/app-names.js';
import { secrets } from '../api/objects.js';
import { addressOf } from '../plan/app/links.js';
import type { Kube } from '../platform/kube/client.js';
import { hasCode, isForbidden } from '../platform/kube/errors.js';
import { decodeSecret } from '../platform/kube/secrets.js';
import type { Link } from '../provisioners/host/index.js';
import type { Redactor } from './session.js';

export const LINK_KEY = 'link.json';
/** The texts in a link's data that its consumer knows to be secret. */
export const LINK_SECRETS_KEY = 'secrets.json';

/** In every namespace, or for a user who may not look there, in this one. */
export async function listApps(kube: Kube, namespace: string, fieldSelector?: string): Promise<App[]> {
  try {
    return await kube.list(apps, { fieldSelector });
  } catch (error) {
    // Before Kubernetes 1.31, custom resources cannot be selected by their own fields.
    if (hasCode(error, 400) && fieldSelector) return listApps(kube, namespace);
    if (isForbidden(error)) return kube.list(apps, { namespace });
    throw error;
  }
}

export function listConsumers(kube: Kube, app: App): Promise<App[]> {
  return listApps(kube, addressOf(app).namespace, 'status.linking=true');
}

/** The data of these links. One whose Secret cannot be read is left out, and `warn` is told. */
export async function readLinks(
  kube: Kube,
  incoming: LinkState[],
  redactor: Redactor,
  warn: (message: string) => void = () => {},
): Promise<Link[]> {
  const links: Link[] = [];
  for (const { namespace, name, revision } of incoming) {
    const from = { namespace, name };
    const secret = await kube
      .get(secrets, { namespace, name: linkSecretName(name, revision) })
      .catch((error: unknown) => {
        // A user of the command line may have no business in the consumer's namespace.
        if (!isForbidden(error)) throw error;
        return undefined;
      });
    try {
      const content = decodeSecret(secret);
      redactor.add(JSON.parse(content[LINK_SECRETS_KEY] ?? '[]') as unknown[]);
      links.push({ from, data: JSON.parse(content[LINK_KEY] ?? '') });
    } catch {
      warn(`The link from ${describeAddress(from)} is left out, because its Secret cannot be read`);
    }
  }
  return links;
}
