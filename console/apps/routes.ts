// The Store and Installed. A wizard's state is its draft, which the page holds and sends with each request.
import { z } from 'zod';
import { apps } from '../../api/app.js';
import { LABEL_PATTERN } from '../../api/names.js';
import { asDocument, save } from '../../apps/store.js';
import type { Kube } from '../../platform/kube/client.js';
import type { HostSettings } from '../../provisioners/host/settings.js';
import { EXAMPLE_CATALOG } from '../../sdk/catalog/index.js';
import type { Draft } from '../contract.js';
import { type Exchange, route, type Route } from '../server/router.js';
import type { Site } from '../server/site.js';
import { consult, type Desk, secretsOf } from './desk.js';
import { withEditedSpec } from './edits.js';
import { formOf } from './forms.js';
import { basisOf, callMethod, findApp, installed, patchApp, replaceApp } from './installed.js';
import { pagesOf } from './pages.js';
import { removeApp } from './removal.js';
import { catalogOf, namespacesOf, newApp } from './store.js';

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
  order: address.extend({ appId: z.string().min(1), edition: z.string() }),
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
  const withDesk =
    <T>(answer: (desk: Desk, input: T) => unknown) =>
    (input: T, { signal }: Exchange) =>
      answer({ kube, settings: options.provisioners, signal }, input);
  const at = <T>(line: string, schema: z.ZodType<T>, answer: (desk: Desk, input: T) => unknown): Route =>
    route(line, schema, withDesk(answer));
  return [
    at('GET /api/catalog', INPUT.none, () => catalogOf(catalog)),
    at('GET /api/namespaces', INPUT.none, () => namespacesOf(kube)),

    at('POST /api/drafts', INPUT.order, async (desk, order) => {
      const { app, warnings } = await newApp(kube, catalog, order);
      return { draft: { app, secrets: {} }, warnings, pages: await pagesOf(desk, site, 'create', app) };
    }),
    at('POST /api/drafts/form', INPUT.form, formOf),
    at('POST /api/drafts/edit', INPUT.edit, (desk, { action, draft, service, spec, secrets }) => {
      const edited = { ...draft, app: withEditedSpec(draft.app, spec), secrets };
      return consult(desk, action, edited, { only: service, validateOnly: true });
    }),
    at('POST /api/drafts/install', INPUT.draft, async (desk, { draft }) => {
      return (await save(kube, { app: draft.app, secrets: await secretsOf(desk, draft) }, undefined)).metadata.uid;
    }),
    at('POST /api/drafts/save', INPUT.draft, (desk, { draft }) => replaceApp(desk, draft)),
    at('POST /api/drafts/remove', INPUT.draft, (_, { draft }) => removeApp(kube, basisOf(draft))),

    at('GET /api/apps/:namespace/:name', address, (_, app) => installed(kube, app)),
    at('GET /api/apps/:namespace/:name/pages', INPUT.pages, async (desk, app) =>
      pagesOf(desk, site, app.action, asDocument(await findApp(kube, app))),
    ),
    at('PATCH /api/apps/:namespace/:name', INPUT.patch, async (desk, app) =>
      patchApp(desk, await findApp(kube, app), app.spec),
    ),
    at('POST /api/apps/:namespace/:name/call', INPUT.call, callMethod),
  ];
}
