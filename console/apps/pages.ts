// The pages of a wizard or of the settings: one for each provisioner, in the order in which they run.
import type { App, AppDocument, Pin, ProvisionerSpec } from '../../api/app.js';
import { pinnedServices, type Service } from '../../plan/app/spec.js';
import { obtainPackage, PackageError } from '../../provisioners/host/index.js';
import type { Action, Page } from '../contract.js';
import type { Site } from '../server/site.js';
import type { RequestContext } from './drafts.js';

const SUFFIX = { create: 'install-main', update: 'settings-main', remove: 'uninstall-main' };

/** A provisioner's own part of the spec, made if it is absent, so that it can be edited in place. */
export function specOf(app: AppDocument, { service, index }: Service): ProvisionerSpec {
  const own = (app.spec.provisioner ??= {}) as ProvisionerSpec;
  const entry = index === undefined ? undefined : own.services?.[index];
  return entry ? (entry[service] ??= {}) : own;
}

export async function pagesOf(context: RequestContext, site: Site, action: Action, app: AppDocument): Promise<Page[]> {
  const pins = (app as Partial<App>).status?.packages ?? [];
  // Where no package has run, none has anything to ask about removal.
  if (action === 'remove' && pins.length === 0) return [];
  const pages: Page[] = [];
  for (const service of pinnedServices(app, pins).filter((one) => specOf(app, one).ui !== 'ignore')) {
    const page = { service: service.service, package: service.requested };
    try {
      const found = await obtainPackage(service, context.settings, context.signal);
      const frame = await site.frameFor(found.folder);
      const tags = prefixesOf(specOf(app, service), found.pin).map((prefix) => `${prefix}-${SUFFIX[action]}`);
      pages.push({ ...page, component: frame ? { frame, tags } : undefined });
    } catch (error) {
      if (!(error instanceof PackageError)) throw error;
      pages.push({ ...page, unavailable: error.message });
    }
  }
  return action === 'remove' ? pages.reverse() : pages;
}

/** The package's own name comes last, for an App that was installed under another. */
function prefixesOf(spec: ProvisionerSpec, { service, name }: Pin): string[] {
  const written = spec['tag-prefix'];
  return [typeof written === 'string' ? written : service, name.replace(/^@[^/]+\//, '')];
}
