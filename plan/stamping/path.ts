// Follows a JSONPath through a value. Messages name keys and types, never values, which may be a Secret's.
import { isFields } from '../fields.js';
import { Problem } from '../problem.js';
import { spend, spendOnText, withBudget } from './budget.js';
import { type Operand, type Operator, parsePath, type Segment } from './path-parser.js';

export function findAll(path: string, root: unknown): unknown[] {
  return withBudget(() => follow(parsePath(path), [root]));
}

/** Throws a Problem unless the path matches exactly one value. */
export function findOne(path: string, root: unknown): unknown {
  return withBudget(() => {
    let found = [root];
    for (const segment of parsePath(path)) {
      found = follow([segment], found);
      if (found.length > 0) continue;
      if (segment.is === 'field') throw new Problem(`there is no field "${segment.name}"`);
      throw new Problem(segment.is === 'filter' ? 'no item passes the filter' : 'it matches nothing');
    }
    if (found.length > 1) throw new Problem(`it matches ${found.length} values, and must match one`);
    return found[0];
  });
}

function follow(segments: Segment[], from: unknown[]): unknown[] {
  let values = from;
  for (const segment of segments) {
    if (values.length === 0) break;
    // A filter follows its paths from each single item, where flatMap would be most of the cost.
    values =
      values.length === 1
        ? counted(step(segment, values[0]))
        : values.flatMap((value) => counted(step(segment, value)));
  }
  return values;
}

function counted(values: unknown[]): unknown[] {
  spend(values.length + 1);
  return values;
}

function step(segment: Segment, value: unknown): unknown[] {
  if (value === null || value === undefined) return [];
  switch (segment.is) {
    case 'field':
      return isFields(value) && Object.hasOwn(value, segment.name) ? [value[segment.name]] : [];
    case 'wildcard':
      return childrenOf(value);
    case 'descent':
      return containersIn(value);
    case 'index':
      return [itemAt(listOf(value), segment.at)];
    case 'slice':
      return slice(counted(listOf(value)), segment.start, segment.end, segment.step);
    case 'union':
      return segment.of.flatMap((choice) => follow(choice, [value]));
    case 'filter':
      return counted(listOf(value)).filter((item) => passes(segment, item));
  }
}

function containersIn(root: unknown): unknown[] {
  const found: unknown[] = [];
  for (const pending = [root]; pending.length > 0;) {
    const value = pending.pop();
    const children = counted(childrenOf(value));
    if (children.length > 0) found.push(value);
    for (const child of children.toReversed()) pending.push(child);
  }
  return found;
}

function passes({ left, test }: Extract<Segment, { is: 'filter' }>, item: unknown): boolean {
  const valuesOf = (operand: Operand): unknown[] =>
    'path' in operand ? follow(operand.path, [item]) : [operand.literal];
  const lefts = valuesOf(left);
  if (!test || lefts.length === 0) return lefts.length > 0;
  const rights = valuesOf(test.right);
  if (lefts.length > 1 || rights.length > 1) throw new Problem('a filter can compare only one value at a time');
  return rights.length > 0 && compare(lefts[0], test.operator, rights[0]);
}

function childrenOf(value: unknown): unknown[] {
  return typeof value === 'object' && value !== null ? Object.values(value) : [];
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'a list' : isFields(value) ? 'an object' : `a ${typeof value}`;
}

function listOf(value: unknown): unknown[] {
  if (!Array.isArray(value)) throw new Problem(`it indexes or filters ${typeOf(value)}, which is no list`);
  return value;
}

function slice(list: unknown[], start = 0, end = list.length, step = 1): unknown[] {
  const [from = 0, to = 0] = [start, end].map((index) => (index < 0 ? index + list.length : index));
  if (from === to) return [];
  if (from < 0 || from > to || to > list.length) throw outOfRange(list);
  return list.slice(from, to).filter((_item, index) => index % step === 0);
}

function itemAt(list: unknown[], index: number): unknown {
  if (index >= list.length || index < -list.length) throw outOfRange(list);
  return list.at(index);
}

function outOfRange(list: unknown[]): Problem {
  return new Problem(`an index is out of range for a list of ${list.length}`);
}

function compare(left: unknown, operator: Operator, right: unknown): boolean {
  const ordered = operator !== '==' && operator !== '!=';
  if (typeof left !== typeof right || typeof left === 'object' || (ordered && typeof left === 'boolean')) {
    throw new Problem(`a filter cannot compare ${typeOf(left)} with ${typeOf(right)} by ${operator}`);
  }
  const [a, b] = [left, right] as [string, string];
  if (typeof left === 'string') spendOnText(Math.min(a.length, b.length));
  return { '==': a === b, '!=': a !== b, '<': a < b, '<=': a <= b, '>': a > b, '>=': a >= b }[operator];
}
