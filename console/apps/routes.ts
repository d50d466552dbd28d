// The Store and Installed. A wizard's state is its draft, which the page holds and sends with each request.
import { z } from 'zod';
import { apps } from '../../api/app.js';
import { LABEL_PATTERN } from '../../api/names.js';
import { asDocument } from '../../apps/store.js';
import type { Kube } from '../../platform/kube/client.js';
import type { HostSettings } from '../../provisioners/host/settings.js';
import { EXAMPLE_CATALOG } from '../../sdk/catalog/index.js';
import type { Draft } from '../contract.js';
import { route, type Route } from '../server/router.js';
import type { Site } from '../server/site.js';
import { inquireOver, type RequestContext, saveDraft } from './drafts.js';
import { withEditedSpec } from './edits.js';
import { formOf } from './forms.js';
import { basisOf, callMethod, dataOf, findApp, installed, patchApp, replaceApp } from './installed.js';
import { pagesOf } from './pages.js';
import { removeApp } from './removal.js';
import { catalogOf, namespacesOf, newDraft } from './store.js';

const mapping = z.looseObject({});
const secrets = z.record(z.string(), z.string());
const action = z.enum(['create', 'update', 'remove']);
const address = z.object({
  namespace: z.string().regex(LABEL_PATTERN, 'it takes up to 63 lower-case letters, digits and -'),
  name: z.string().min(1),
});
const existing = address.extend({ uid: z.string().optional() });

const draft = z.object({
  app: z.looseObject({
    apiVersion: z.literal(apps.apiVersion),
    kind: z.literal(apps.kind),
    metadata: address.loose(),
    spec: mapping,
  }),
  secrets,
  dropped: z.array(z.string()).optional(),
}) satisfies z.ZodType<Draft>;

const answer = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]);
const onPage = z.object({ action, draft, service: z.string() });

const INPUT = {
  none: z.object({}),
  order: z.object({ appId: z.string().min(1), edition: z.string(), namespace: z.string(), name: z.string() }),
  form: onPage.extend({ values: z.record(z.string(), answer), submit: z.boolean() }),
  edit: onPage.extend({ spec: mapping, secrets }),
  draft: z.object({ draft }),
  pages: address.extend({ action }),
  patch: existing.extend({ spec: mapping }),
  call: existing.extend({ service: z.string().optional(), method: z.string(), args: z.array(z.unknown()).default([]) }),
};

export function appRoutes(options: { kube: Kube; provisioners: HostSettings; catalog?: string; site: Site }): Route[] {
  const { kube, site } = options;
  const catalog = options.catalog || EXAMPLE_CATALOG;
  const at = <T>(line: string, schema: z.ZodType<T>, answer: (context: RequestContext, input: T) => unknown): Route =>
    route(line, schema, (input, { signal }) => answer({ kube, settings: options.provisioners, signal }, input));
  return [
    at('GET /api/catalog', INPUT.none, () => catalogOf(kube, catalog)),
    at('GET /api/namespaces', INPUT.none, () => namespacesOf(kube)),

    at('POST /api/drafts', INPUT.order, (context, order) => newDraft(context, site, catalog, order)),
    at('POST /api/drafts/form', INPUT.form, formOf),
    at('POST /api/drafts/edit', INPUT.edit, (context, { action, draft, service, spec, secrets }) => {
      const edited = { ...draft, app: withEditedSpec(draft.app, spec), secrets };
      return inquireOver(context, action, edited, { only: service, validateOnly: true });
    }),
    at(
      'POST /api/drafts/install',
      INPUT.draft,
      async (context, { draft }) => (await saveDraft(context, draft)).metadata.uid,
    ),
    at('POST /api/drafts/save', INPUT.draft, (context, { draft }) => replaceApp(context, draft)),
    at('POST /api/drafts/remove', INPUT.draft, (_, { draft }) => removeApp(kube, basisOf(draft))),

    at('GET /api/apps/:namespace/:name', address, (_, app) => installed(kube, app)),
    at('GET /api/apps/:namespace/:name/data', address, (_, app) => dataOf(kube, app)),
    at('GET /api/apps/:namespace/:name/pages', INPUT.pages, async (context, app) =>
      pagesOf(context, site, app.action, asDocument(await findApp(kube, app))),
    ),
    at('PATCH /api/apps/:namespace/:name', INPUT.patch, async (context, app) =>
      patchApp(context, await findApp(kube, app), app.spec),
    ),
    at('POST /api/apps/:namespace/:name/call', INPUT.call, callMethod),
  ];
}
