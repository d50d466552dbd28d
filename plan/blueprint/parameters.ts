// Checks a Blueprint's schema, and an order's values against it. Patterns run on RE2, as in a CRD, so none can backtrack.
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import formats from 'ajv-formats';
import { closest } from 'fastest-levenshtein';
import { RE2JS } from 're2js';
import { MAX_PARAMETERS } from '../../api/blueprint.js';
import { excerpt } from '../../api/text.js';
import { envName } from '../app-deployment/outputs.js';
import { Problem } from '../problem.js';

export type Values = Record<string, unknown>;

export interface Schema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  additionalProperties?: unknown;
}

/** `parameter` is absent where the fault is not of one. */
export interface Fault {
  parameter?: string;
  message: string;
}

const SCHEMA_BYTES = 32 * 1024;
const VALUE_BYTES = 8 * 1024;
const MAX_DEPTH = 16;
/** Matching takes time in proportion to the size of the compiled patterns, times the length of the values. */
const PATTERN_SIZE = 5000;
const NAME = /^[A-Za-z][\w-]{0,62}$/;
const FORMATS = [
  'date',
  'date-time',
  'uri',
  'email',
  'hostname',
  'ipv4',
  'ipv6',
  'uuid',
  'int32',
  'int64',
  'float',
  'double',
] as const;
/** A CRD allows none of these either. References could loop, and uniqueness takes quadratic time. */
const UNSUPPORTED = /"(\$ref|\$id|\$async|\$dynamicRef|\$recursiveRef|uniqueItems|patternProperties)":/;

const sizeOf = (value: unknown): number => new TextEncoder().encode(JSON.stringify(value)).length;

function depthOf(value: unknown): number {
  return typeof value === 'object' && value ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
}

export function declaredIn(schema: Schema | undefined): string[] {
  return Object.keys(schema?.properties ?? {});
}

/** What an object does not declare is refused, at any depth. */
function closed(schema: Schema): Schema {
  if (typeof schema !== 'object' || !schema) return schema;
  const { properties, items } = schema;
  const inner =
    properties && Object.fromEntries(Object.entries(properties).map(([name, part]) => [name, closed(part)]));
  return {
    ...(inner && { additionalProperties: false }),
    ...schema,
    ...(inner && { properties: inner }),
    ...(items && { items: closed(items) }),
  };
}

/** Throws a Problem if the schema cannot be used. */
export function compileSchema(schema: Schema = {}): ValidateFunction {
  const refuse = (why: string): Problem => new Problem(`spec.parameters ${why}`);
  if (sizeOf(schema) > SCHEMA_BYTES || depthOf(schema) > MAX_DEPTH)
    throw refuse(`is larger than ${SCHEMA_BYTES / 1024} KiB, or deeper than ${MAX_DEPTH} levels`);
  if ((schema.type ?? 'object') !== 'object') throw refuse('must have type: object');
  const unsupported = UNSUPPORTED.exec(JSON.stringify(schema))?.[1];
  if (unsupported) throw refuse(`uses ${unsupported}, which is not supported`);
  const names = declaredIn(schema);
  if (names.length > MAX_PARAMETERS) throw refuse(`has more than ${MAX_PARAMETERS} properties`);
  for (const name of names) {
    if (!NAME.test(name)) throw refuse(`has "${name}". A name is a letter, and then up to 62 letters, digits, _ and -`);
    const twin = names.find((other) => other !== name && envName(other) === envName(name));
    if (twin) throw refuse(`has ${name} and ${twin}, which both become ${envName('PARAM', name)}`);
  }

  let room = PATTERN_SIZE;
  const regExp = (pattern: string): { test(text: string): boolean; toString(): string } => {
    if (pattern.length > 512) throw new Error('a pattern is longer than 512 characters');
    const compiled = RE2JS.compile(pattern);
    if ((room -= compiled.programSize()) < 0) throw new Error('its patterns are too large. Use maxLength for a length');
    return { test: (text) => compiled.matcher(text).find(), toString: () => pattern };
  };
  const ajv = new Ajv({
    allErrors: true,
    useDefaults: true,
    ownProperties: true,
    verbose: true,
    strictTypes: false,
    strictTuples: false,
    keywords: ['example'],
    code: { regExp: Object.assign(regExp, { code: 're2' }) },
  });
  formats.default(ajv, [...FORMATS]);
  try {
    return ajv.compile(closed({ type: 'object', properties: {}, ...schema, additionalProperties: false }));
  } catch (error) {
    throw refuse(`is not a valid schema: ${excerpt((error as Error).message, 400)}`);
  }
}

function describe({ instancePath, keyword, params, message, parentSchema }: ErrorObject): Fault {
  const { missingProperty, additionalProperty, allowedValues } = params as Record<string, string | undefined> & {
    allowedValues?: unknown[];
  };
  const path = [...instancePath.split('/').slice(1), missingProperty ?? additionalProperty ?? []].flat();
  const fault = (why: string): Fault => ({
    parameter: path[0],
    message: `${excerpt(['parameters', ...path].join('.'), 120)} ${why}`,
  });
  if (keyword === 'required') return fault('is required');
  if (keyword === 'enum')
    return fault(`must be one of ${allowedValues?.map((value) => JSON.stringify(value)).join(', ')}`);
  if (additionalProperty === undefined) return fault(message ?? 'is not valid');
  const known = declaredIn(parentSchema as Schema);
  return fault(
    known.length > 0 ? `is unknown. Did you mean ${closest(additionalProperty, known)}?` : 'is unknown. There are none',
  );
}

/** Gives the values with their defaults, and all that is wrong with them. Unknown names come first, as they explain missing ones. */
export function checkValues(schema: Schema | undefined, given: Values = {}): { values: Values; faults: Fault[] } {
  if (sizeOf(given) > VALUE_BYTES || depthOf(given) > MAX_DEPTH)
    return {
      values: given,
      faults: [{ message: `parameters are larger than ${VALUE_BYTES / 1024} KiB, or deeper than ${MAX_DEPTH} levels` }],
    };
  const [validate, values] = [compileSchema(schema), structuredClone(given)];
  const errors = validate(values) ? [] : (validate.errors ?? []);
  const rank = ({ keyword }: ErrorObject): number => Number(keyword !== 'additionalProperties');
  return {
    values,
    faults: errors
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, MAX_PARAMETERS)
      .map(describe),
  };
}

export function describeFaults(faults: Fault[]): string {
  return faults
    .slice(0, 5)
    .map(({ message }) => message)
    .join('; ');
}

/** A value as someone has typed it. Text that is not of its parameter's type stays text, for the check to refuse. */
export function typedValue(schema: Schema | undefined, name: string, text: string): unknown {
  if ((schema?.properties?.[name]?.type ?? 'string') === 'string') return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
