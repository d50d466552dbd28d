import type { AppDeployment } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';

/** What was restored or taken over is assumed to have been. */
export function hasBeenReady({ status }: AppDeployment): boolean {
  return Boolean(status?.lastGoodRevision ?? status?.inherited);
}

export function isProtected(app: AppDeployment): boolean {
  return app.spec.deletionPolicy === 'Protect' && hasBeenReady(app);
}

/** Why its removal runs no teardown, if so. The reason completes "because". */
export function whyRetained({ metadata, spec }: AppDeployment): string | undefined {
  return spec.deletionPolicy === 'Retain'
    ? 'its deletionPolicy is Retain'
    : metadata.annotations?.[ANNOTATION.retained];
}
