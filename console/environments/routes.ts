// Ordering, extending and deleting environments. All of it works with the right to manage Requirements alone.
import { z } from 'zod';
import type { Offer } from '../../api/blueprint.js';
import { type Requirement, requirements } from '../../api/requirement.js';
import {
  blueprintLabel,
  extend,
  faultsOf,
  findOffer,
  offersFor,
  type OrderForm,
  placeOrder,
  readSecretOutputs,
} from '../../inspect/environments.js';
import { outputText } from '../../plan/app-deployment/outputs.js';
import type { Schema } from '../../plan/blueprint/parameters.js';
import type { Kube } from '../../platform/kube/client.js';
import type { Field, Offered, OrderProblems } from '../contract.js';
import { find } from '../objects/routes.js';
import { route, type Route } from '../server/router.js';

const place = z.object({ namespace: z.string().min(1) });
const environment = place.extend({ name: z.string(), uid: z.string() });
const order = place.extend({
  blueprint: z.string(),
  name: z.string(),
  ttl: z.string(),
  parameters: z.record(z.string(), z.string()),
});

export function environmentRoutes(kube: Kube): Route[] {
  const read = async (at: z.output<typeof environment>): Promise<Requirement> =>
    (await find(kube, { ...at, kind: requirements.kind })).object as Requirement;
  return [
    route('GET /api/offers/:namespace', place, async ({ namespace }) =>
      (await offersFor(kube, namespace)).map(offered),
    ),
    route('POST /api/environments/:namespace', order, async (form) =>
      submit(kube, await findOffer(kube, form.namespace, form.blueprint), form),
    ),
    route('POST /api/environments/:namespace/:name/extend', environment.extend({ by: z.string() }), async (at) =>
      extend(kube, await read(at), at.by),
    ),
    route('POST /api/environments/:namespace/:name/secrets', environment, async (at) =>
      readSecretOutputs(kube, await read(at)),
    ),
    route('POST /api/environments/:namespace/:name/delete', environment, (at) => kube.delete(requirements, at)),
  ];
}

function offered(offer: Offer): Offered {
  const { description, limits, parameters } = offer.spec;
  const { properties = {}, required = [] } = (parameters ?? {}) as Schema;
  const fields = Object.entries(properties).map(([name, schema]) => fieldOf(name, schema, required.includes(name)));
  return { blueprint: blueprintLabel(offer), description, ttlLimit: limits?.ttl, fields };
}

function fieldOf(name: string, schema: Schema, isRequired: boolean): Field {
  const options = schema.enum ?? (schema.type === 'boolean' ? [true, false] : undefined);
  const choices = options?.map(outputText).map((value) => ({ label: value, value }));
  const isJson = schema.type === 'object' || schema.type === 'array';
  return {
    name,
    type: choices
      ? 'list'
      : isJson
        ? 'editor'
        : schema.type === 'integer' || schema.type === 'number'
          ? 'number'
          : 'input',
    message: schema.title ?? name,
    hint: [schema.description, isJson && 'Write it as JSON.'].filter(Boolean).join(' ') || undefined,
    required: isRequired && schema.default === undefined,
    choices,
    value: schema.default === undefined ? undefined : outputText(schema.default),
  };
}

/** A field that is left empty is a parameter that is not given. */
async function submit(kube: Kube, offer: Offer, typed: OrderForm): Promise<OrderProblems> {
  const form = {
    ...typed,
    parameters: Object.fromEntries(Object.entries(typed.parameters).filter(([, text]) => text !== '')),
  };
  const problems: OrderProblems = { fields: {}, parameters: {}, others: [] };
  const faults = faultsOf(offer, form);
  for (const { field, parameter, message } of faults) {
    if (field) problems.fields[field] = message;
    else if (parameter && Object.hasOwn((offer.spec.parameters as Schema).properties ?? {}, parameter))
      problems.parameters[parameter] = message.replace(/^parameters\./, '');
    else problems.others.push(message);
  }
  if (faults.length === 0) await placeOrder(kube, offer, form);
  return problems;
}
