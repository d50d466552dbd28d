// The editions that a person chooses from, for a given cluster.
import type { AppDocument } from '../../api/app.js';
import { isMapping } from '../flow/fields.js';
import { type AppManifest, APP_TYPE, type Edition } from './manifest.js';
import { offeredEditions } from './to-app.js';

export interface EditionChoice {
  name: string;
  /** It is installed only by name. */
  unlisted: boolean;
  /** Why the cluster cannot run it. */
  obstacle?: string;
}

/**
 * The one to preselect comes first. `localObstacle` is given for the local cluster only. There, an edition named `local`
 * is preselected even if it is private, and those that cannot run come after those that can.
 */
export function editionChoices(
  manifest: AppManifest,
  localObstacle?: (app: AppDocument) => string | undefined,
): EditionChoice[] {
  const offered = offeredEditions(manifest);
  const isPreferred = ({ name }: { name: string }): boolean => Boolean(localObstacle) && name === 'local';
  const choices = [...new Set([...offered, ...manifest.editions])].map((edition) => ({
    name: edition.name,
    unlisted: !offered.includes(edition) && !isPreferred(edition),
    obstacle: localObstacle?.(outlineOf(manifest, edition)),
  }));
  const rank = (choice: EditionChoice): number =>
    choice.unlisted ? 3 : choice.obstacle ? 2 : isPreferred(choice) ? 0 : 1;
  return choices.toSorted((a, b) => rank(a) - rank(b));
}

/** Not `toApp`, which throws for a malformed edition. That must not keep the others from being offered. */
function outlineOf(manifest: AppManifest, { spec }: Edition): AppDocument {
  const own = spec.provisioner ?? {};
  const provisioner = isMapping(own) ? { package: manifest.package, ...own } : 'ignore';
  return { ...APP_TYPE, metadata: { name: manifest.appId.toLowerCase(), namespace: '' }, spec: { provisioner } };
}
