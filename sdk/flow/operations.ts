// Everything that a condition can do to a value. Nothing here yields a function or reaches a prototype.
import { runInNewContext } from 'node:vm';
import { isMapping, isScalar, own } from './fields.js';

const TEXT_LIMIT = 1_000_000;
const MATCH_TIMEOUT_MS = 250;

type Unary = (operand: unknown) => unknown;
type Binary = (left: unknown, right: () => unknown) => unknown;

function text(value: unknown): string {
  return Array.isArray(value) ? value.join() : isScalar(value) ? String(value) : '';
}

function add(left: unknown, right: unknown): unknown {
  if (typeof left !== 'string' && typeof right !== 'string') return Number(left) + Number(right);
  const sum = text(left) + text(right);
  if (sum.length > TEXT_LIMIT) throw new Error(`it builds a text of more than ${TEXT_LIMIT} characters`);
  return sum;
}

export const UNARY: Record<string, Unary> = {
  '!': (operand) => !operand,
  '-': (operand) => -Number(operand),
  '+': (operand) => Number(operand),
  typeof: (operand) => typeof operand,
};

export const BINARY = {
  '&&': (left, right) => left && right(),
  '||': (left, right) => left || right(),
  '??': (left, right) => left ?? right(),
  '===': (left, right) => left === right(),
  '!==': (left, right) => left !== right(),
  // eslint-disable-next-line eqeqeq -- the manifest asked for it
  '==': (left, right) => left == right(),
  // eslint-disable-next-line eqeqeq -- the manifest asked for it
  '!=': (left, right) => left != right(),
  '<': (left, right) => (left as number) < (right() as number),
  '<=': (left, right) => (left as number) <= (right() as number),
  '>': (left, right) => (left as number) > (right() as number),
  '>=': (left, right) => (left as number) >= (right() as number),
  '+': (left, right) => add(left, right()),
  '-': (left, right) => Number(left) - Number(right()),
  '*': (left, right) => Number(left) * Number(right()),
  '/': (left, right) => Number(left) / Number(right()),
  '%': (left, right) => Number(left) % Number(right()),
} satisfies Record<string, Binary>;

export const FUNCTIONS: Record<string, (...values: unknown[]) => unknown> = {
  Boolean: (value) => Boolean(value),
  Number: (value) => Number(value),
  String: (value) => text(value),
  isNaN: (value) => Number.isNaN(Number(value)),
  parseFloat: (value) => Number.parseFloat(text(value)),
  parseInt: (value, radix) => Number.parseInt(text(value), Number(radix ?? 10)),
  'Number.isInteger': (value) => Number.isInteger(value),
  'Number.isNaN': (value) => Number.isNaN(value),
};

/** A pattern can take years to fail, and only the VM can interrupt one. The script is this constant, never the manifest's. */
function matches(pattern: unknown, subject: unknown): boolean {
  if (!(pattern instanceof RegExp)) return false;
  const context = { pattern: new RegExp(pattern), subject: text(subject) };
  return runInNewContext('pattern.test(subject)', context, { timeout: MATCH_TIMEOUT_MS }) === true;
}

const METHODS: Record<string, (self: unknown, argument: unknown) => unknown> = {
  includes: (self, part) => (Array.isArray(self) ? self.includes(part) : text(self).includes(text(part))),
  indexOf: (self, part) => (Array.isArray(self) ? self.indexOf(part) : text(self).indexOf(text(part))),
  startsWith: (self, part) => text(self).startsWith(text(part)),
  endsWith: (self, part) => text(self).endsWith(text(part)),
  toLowerCase: (self) => text(self).toLowerCase(),
  toUpperCase: (self) => text(self).toUpperCase(),
  toString: (self: unknown) => text(self),
  trim: (self) => text(self).trim(),
  test: (self, subject) => matches(self, subject),
  match: (self, pattern) => matches(pattern, self) || null,
};

export function isMethod(name: string): boolean {
  return Object.hasOwn(METHODS, name);
}

export function method(self: unknown, name: string, [argument]: unknown[]): unknown {
  return own(METHODS, name)?.(self, argument);
}

/** Every `.` reads like `?.`, since an earlier question may not have been asked. */
export function member(object: unknown, key: unknown): unknown {
  if (typeof object === 'string' || Array.isArray(object)) {
    return key === 'length' ? object.length : (object[Number(key)] as unknown);
  }
  return isMapping(object) ? own(object, text(key)) : undefined;
}
