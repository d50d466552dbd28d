// Kubernetes cannot take a deletion back, so the command refuses one that Windlass would never finish.
import { type App, apps } from '../../api/app.js';
import { ANNOTATION } from '../../api/labels.js';
import { isDeleted } from '../../api/requests.js';
import { type Found, label } from '../../inspect/target.js';
import { addressOf, consumersOf } from '../../plan/app/links.js';
import { isDirect, removalOptions } from '../../plan/app/spec.js';
import { UserError } from '../../platform/errors.js';

export function requireRemovable(doomed: Found[]): void {
  const doomedApps = doomed.filter(({ kind }) => kind === apps);
  const leaving = doomedApps.map(({ object }) => addressOf(object));
  for (const one of doomedApps) {
    const app = one.object as App;
    if (app.metadata.annotations?.[ANNOTATION.abandon] === 'true') continue;
    const remedy = `windlass app remove ${one.name} -n ${one.namespace}`;
    if (isDirect(app)) {
      throw new UserError(
        `${label(one)} was installed with --direct, so Windlass will not remove it. Run: ${remedy} --direct`,
      );
    }
    const consumers = consumersOf(app, leaving);
    if (consumers && !isDeleted(app) && !removalOptions(app).force) {
      throw new UserError(`${label(one)} is linked to by ${consumers}. Unlink first, or run: ${remedy} --force`);
    }
  }
}
