// Expands $(path)$ tags, in one pass: what a tag gives is data, and is never looked at again.
import { canonicalJson } from '../../api/digest.js';
import { excerpt } from '../../api/text.js';
import { isFields } from '../fields.js';
import { attempt, Problem, within } from '../problem.js';
import { withBudget } from './budget.js';
import { checkSize, LIMIT, tooLarge } from './limits.js';
import { parsePath } from './path-parser.js';
import { findOne } from './path.js';

export type Piece = { text: string } | { path: string };

const [OPEN, CLOSE] = ['$(', ')$'];

export function splitTags(text: string): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  for (;;) {
    const first = text.indexOf(OPEN, done);
    const close = first < 0 ? -1 : text.indexOf(CLOSE, first + OPEN.length);
    if (close < 0) break;
    // A shell's or Tekton's $(…) before a tag is text. A $( between the quotes of a filter belongs to the tag.
    const last = text.lastIndexOf(OPEN, close - OPEN.length);
    const open = last === first || parses(text.slice(first + OPEN.length, close)) ? first : last;
    if (open > done) pieces.push({ text: text.slice(done, open) });
    pieces.push({ path: text.slice(open + OPEN.length, close) });
    done = close + CLOSE.length;
  }
  return done < text.length ? [...pieces, { text: text.slice(done) }] : pieces;
}

function parses(path: string): boolean {
  return !(attempt(() => parsePath(path)) instanceof Problem);
}

/** Changes what a tag has found, to fit the field that it goes into. */
export type Fit = (found: unknown, field: string) => unknown;

/** Expands every string in the value, but no key. A Problem names the field and the tag. */
export function expand(value: unknown, context: unknown, fit: Fit = (found) => found): unknown {
  return withBudget(() => expandAll(value, context, fit));
}

function expandAll(value: unknown, context: unknown, fit: Fit): unknown {
  checkSize(value);
  let size = 0;
  const look = (path: string, field: string, inText: boolean): unknown =>
    within(`${OPEN}${excerpt(path)}${CLOSE}`, () => {
      const found = fit(find(path, context), field);
      if ((size += checkSize(found)) > LIMIT.size) throw tooLarge();
      return inText ? asText(found) : found;
    });
  const expandText = (text: string, field: string): unknown => {
    const pieces = splitTags(text);
    const [only] = pieces;
    if (only && 'path' in only && pieces.length === 1) return look(only.path, field, false);
    return pieces.map((piece) => ('path' in piece ? look(piece.path, field, true) : piece.text)).join('');
  };
  const visit = (part: unknown, field: string): unknown => {
    if (typeof part === 'string')
      return field ? within(excerpt(field), () => expandText(part, field)) : expandText(part, field);
    if (Array.isArray(part)) return part.map((item, index) => visit(item, `${field}[${index}]`));
    if (!isFields(part)) return part;
    return Object.fromEntries(Object.entries(part).map(([key, child]) => [key, visit(child, `${field}.${key}`)]));
  };
  const expanded = visit(value, '');
  checkSize(expanded);
  return expanded;
}

function find(path: string, context: unknown): unknown {
  const name = /^\.?params\.([\w-]+)$/.exec(path)?.[1];
  const params = isFields(context) && isFields(context.params) ? context.params : undefined;
  if (name && params && !Object.hasOwn(params, name))
    throw new Problem(`nothing gives the param ${name} a value or a default`);
  return findOne(path, context);
}

/** JSON as Go writes it, so that a cutover changes no stamped string. */
function asText(value: unknown): string {
  if (value === null) throw new Problem('it is null or not set, which cannot be put into text');
  if (typeof value === 'string') return value;
  return canonicalJson(value).replace(
    /[<>&\u2028\u2029]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
