// Reads hand-written mappings. What is malformed is refused by its path; what is unknown only earns a warning.
import { UserError } from '../../platform/errors.js';
import { readBoolean } from '../provisioner/questions.js';

export type Mapping = Record<string, unknown>;
export type Warn = (message: string) => void;

/** As a value, it stands for a field that is not there. */
export const UNSET = '$unset';

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isScalar(value: unknown): value is string | number | boolean {
  return ['string', 'number', 'boolean'].includes(typeof value);
}

export function isSet(value: unknown): boolean {
  return value !== undefined && value !== null && value !== UNSET;
}

/** Reads a key that a user chose, which may be `constructor`. */
export function own<T>(record: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

export function toNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && /^\s*[-+]?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
  return typeof number === 'number' && Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : undefined;
}

/** ` Did you mean "x"?`, if one of the known words differs only in case, punctuation or a plural. */
export function suggestion(word: string, known: readonly string[]): string {
  const stem = (text: string): string => text.toLowerCase().replace(/[-_]|s$/g, '');
  const close = known.find((candidate) => stem(candidate) === stem(word));
  return close ? ` Did you mean "${close}"?` : '';
}

export class Fields {
  readonly values: Mapping;

  constructor(
    value: unknown,
    readonly path: string,
    readonly warn: Warn,
  ) {
    if (!isMapping(value)) throw new UserError(`${path} must be a mapping of keys to values.`);
    this.values = value;
  }

  pathOf(key: string): string {
    return this.path ? `${this.path}.${key}` : key;
  }

  /** Warns of every other key. */
  knows(keys: readonly string[]): this {
    for (const key of Object.keys(this.values).filter((key) => !keys.includes(key) && this.has(key))) {
      this.warn(`${this.pathOf(key)} is not understood, and is ignored.${suggestion(key, keys)}`);
    }
    return this;
  }

  has(key: string): boolean {
    return isSet(own(this.values, key));
  }

  get(key: string): unknown {
    return this.has(key) ? this.values[key] : undefined;
  }

  refuse(key: string, problem: string): never {
    throw new UserError(`${this.pathOf(key)} ${problem}.`);
  }

  text(key: string): string | undefined {
    const value = this.get(key);
    if (value === undefined) return undefined;
    return isScalar(value) ? String(value) : this.refuse(key, 'must be text');
  }

  requiredText(key: string): string {
    return this.text(key) || this.refuse(key, `is required${this.#misspelt(key)}`);
  }

  flag(key: string): boolean | undefined {
    return this.has(key) ? (readBoolean(this.get(key)) ?? this.refuse(key, 'must be true or false')) : undefined;
  }

  number(key: string): number | undefined {
    return this.has(key) ? (toNumber(this.get(key)) ?? this.refuse(key, 'must be a number')) : undefined;
  }

  integer(key: string, min: number, max: number): number | undefined {
    if (!this.has(key)) return undefined;
    const number = toNumber(this.get(key)) ?? NaN;
    const fits = Number.isInteger(number) && number >= min && number <= max;
    return fits ? number : this.refuse(key, `must be a whole number from ${min} to ${max}`);
  }

  /** One item may stand for a list of one. */
  list(key: string): unknown[] {
    return [this.get(key)].flat().filter(isSet);
  }

  texts(key: string): string[] {
    return this.list(key).map((item) => (isScalar(item) ? String(item) : this.refuse(key, 'must be a list of text')));
  }

  /** An absent mapping reads as an empty one. */
  mapping(key: string): Fields {
    return new Fields(this.get(key) ?? {}, this.pathOf(key), this.warn);
  }

  /** `shorthand` is the field that an item stands for when it is a plain value. */
  mappings(key: string, shorthand?: string): Fields[] {
    const indexed = Array.isArray(this.get(key));
    return this.list(key).map((item, index) => {
      const path = this.pathOf(indexed ? `${key}[${index}]` : key);
      return new Fields(shorthand && isScalar(item) ? { [shorthand]: item } : item, path, this.warn);
    });
  }

  #misspelt(key: string): string {
    const found = Object.keys(this.values).find((other) => other !== key && suggestion(other, [key]));
    return found ? `, and "${found}" is not how it is spelt` : '';
  }
}
