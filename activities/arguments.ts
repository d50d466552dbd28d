// Checks what the callers of the public workflows pass, and turns what cannot be done into a final failure.
import { ApplicationFailure } from '@temporalio/common';
import { z } from 'zod';
import type { Definition, Managed } from '../api/kind.js';
import { DEFINITIONS, within } from '../api/kinds.js';
import { NAME_PATTERN } from '../api/names.js';
import type { Resource } from '../api/objects.js';
import type { ObjectRef } from '../api/workflows.js';
import type { ActivitySettings } from '../controllers/owner.js';
import { messageOf, UserError } from '../platform/errors.js';
import { hasCode, isInvalid } from '../platform/kube/errors.js';

type Writable = Omit<Definition, 'object'> & Resource<Managed>;

const name = z.string().max(253).regex(NAME_PATTERN, 'must be a Kubernetes name: lower-case letters, digits, - and .');
const namespace = name.nullish();
const stringMap = z.record(z.string(), z.string()).nullish();
const typeFields = { apiVersion: z.string(), kind: z.string() };
export const addressSchema = z.strictObject({ ...typeFields, namespace, name });
export const manifestSchema = z.object({
  ...typeFields,
  metadata: z.object({ name, namespace, labels: stringMap, annotations: stringMap }),
  spec: z.unknown().optional(),
});

export function refTo(
  { kind, scope }: Writable,
  at: { namespace?: string | null; name: string },
  { namespaces }: ActivitySettings,
): ObjectRef {
  const place = scope === 'Cluster' ? undefined : (at.namespace ?? 'default');
  if (place && namespaces && !namespaces.includes(place))
    throw refuse('Refused', `Windlass does not serve the namespace ${place}`);
  return { kind, namespace: place, name: at.name };
}

export function servedKind(
  { apiVersion, kind }: { apiVersion?: string; kind: string },
  settings: ActivitySettings,
): Writable {
  // Without a status, nothing would say when it is Ready.
  const kinds = within(settings, DEFINITIONS).filter(({ status }) => status) as Writable[];
  const served = kinds.filter(({ scope }) => scope === 'Namespaced' || settings.allowClusterScoped);
  const match = served.find((known) => known.kind === kind && known.apiVersion === (apiVersion ?? known.apiVersion));
  if (match) return match;
  if (kinds.some((known) => known.kind === kind && known.apiVersion === apiVersion)) {
    throw refuse('UnsupportedKind', `${kind} is cluster-scoped, and this worker runs without --allow-cluster-scoped`);
  }
  const list = served.map((known) => `${known.kind} (${known.apiVersion})`).join(', ');
  throw refuse('UnsupportedKind', `${kind} (${apiVersion}) cannot be written through Windlass. These can: ${list}`);
}

export function parse<S extends z.ZodType>(schema: S, input: unknown, expected: string): z.output<S> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  throw refuse('InvalidArgument', `The argument must be ${expected}. ${faults.join('; ')}`);
}

export function refuseIfFinal(error: unknown): never {
  throw error instanceof UserError || isInvalid(error) || hasCode(error, 403, 404)
    ? refuse('Refused', messageOf(error))
    : error;
}

export function refuse(type: string, message: string): ApplicationFailure {
  return ApplicationFailure.nonRetryable(message, type);
}
