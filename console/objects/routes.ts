// The overview and the detail page, which are the same for every kind.
import { z } from 'zod';
import type { Managed } from '../../api/kind.js';
import { DEFINITIONS } from '../../api/kinds.js';
import type { Resource } from '../../api/objects.js';
import { describeRef } from '../../api/workflows.js';
import { approve, choosePlan } from '../../inspect/approvals.js';
import { annotateRequest, requireRerunnable } from '../../inspect/requests.js';
import { found, type Found } from '../../inspect/target.js';
import type { Kube } from '../../platform/kube/client.js';
import type { Ref, Session } from '../contract.js';
import { HttpError } from '../server/problems.js';
import { type Exchange, route, type Route } from '../server/router.js';
import type { OverviewCache } from './overview-cache.js';
import { confirmRollback, previewRollback } from './changes.js';
import { detailOf } from './detail.js';
import { logOf } from './evidence.js';
import { release, withdrawRelease } from './versions.js';

/** A page that has stopped reading is dropped. It starts afresh when it comes back. */
const BACKLOG_LIMIT = 32 * 2 ** 20;

const ref = z.object({ kind: z.string(), namespace: z.string().optional(), name: z.string() });
const request = ref.extend({ uid: z.string(), action: z.enum(['retry', 'rerun', 'suspend', 'resume']) });
const approving = ref.extend({ plan: z.string().min(1) });
const change = ref.extend({ to: z.coerce.number().int() });
const rollback = change.extend({ uid: z.string(), generation: z.int() });
const releasing = ref.omit({ kind: true }).extend({ uid: z.string(), version: z.string().min(1) });

export function objectRoutes(kube: Kube, namespace: string, overview: OverviewCache): Route[] {
  return [
    route('GET /api/session', z.object({}), (): Session => ({ server: kube.transport.server, namespace })),
    route('GET /api/overview', z.object({}), (_, exchange) => stream(overview, exchange)),
    route('GET /api/objects/:kind/:name', ref, async (at) => detailOf(kube, await find(kube, at))),
    route('GET /api/objects/:kind/:name/log', ref, async (at) => logOf(kube, await find(kube, at))),
    route('POST /api/objects/System/:name/release', releasing, async (at) =>
      release(kube, await find(kube, { ...at, kind: 'System' }), at.version),
    ),
    route('POST /api/objects/System/:name/withdraw', releasing.partial({ version: true }), async (at) =>
      withdrawRelease(kube, await find(kube, { ...at, kind: 'System' }), at.version),
    ),
    route('POST /api/objects/:kind/:name/approve', approving, async (at) =>
      approve(kube, await choosePlan(kube, await find(kube, at), at.plan)),
    ),
    route('GET /api/objects/:kind/:name/rollback/:to', change, async (at) =>
      previewRollback(kube, await find(kube, at), at.to),
    ),
    route('POST /api/objects/:kind/:name/rollback/:to', rollback, async (at) =>
      confirmRollback(kube, await find(kube, at), at.to, at.generation),
    ),
    route('POST /api/objects/:kind/:name/:action', request, async (at) => ask(kube, await find(kube, at), at.action)),
  ];
}

function stream(overview: OverviewCache, { response, signal }: Exchange): void {
  response.writeHead(200, { 'content-type': 'application/x-ndjson' });
  overview.follow((update) => {
    if (response.writableLength > BACKLOG_LIMIT) response.destroy();
    else response.write(`${JSON.stringify(update)}\n`);
  }, signal);
}

export async function find(kube: Kube, at: Ref & { uid?: string }): Promise<Found> {
  const kind = DEFINITIONS.find((known) => known.kind === at.kind);
  if (!kind) throw new HttpError(404, `${at.kind} is not one of Windlass's kinds.`);
  const object = await kube.get(kind as Resource<Managed>, at);
  if (!object) throw new HttpError(404, `There is no ${describeRef(at)}.`);
  if (at.uid && at.uid !== object.metadata.uid) throw new HttpError(409, `${describeRef(at)} has been replaced.`);
  return found(kind, object);
}

async function ask(kube: Kube, target: Found, action: z.output<typeof request>['action']): Promise<void> {
  if (!target.kind.status) throw new HttpError(400, `A ${target.kind.kind} has no workflow of its own to ${action}.`);
  if (action === 'rerun') requireRerunnable(target);
  await annotateRequest(kube, action, target);
}
