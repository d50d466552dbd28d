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

/** Expands every string in the value, but no key. A Problem names the field and the tag. */
export function expand(value: unknown, context: unknown): unknown {
  return withBudget(() => expandAll(value, context));
}

function expandAll(value: unknown, context: unknown): unknown {
  checkSize(value);
  let size = 0;
  const look = (path: string, inText: boolean): unknown =>
    within(`${OPEN}${excerpt(path)}${CLOSE}`, () => {
      const found = find(path, context);
      if ((size += checkSize(found)) > LIMIT.size) throw tooLarge();
      return inText ? asText(found) : found;
    });
  const expandText = (text: string): unknown => {
    const pieces = splitTags(text);
    const [only] = pieces;
    if (only && 'path' in only && pieces.length === 1) return look(only.path, false);
    return pieces.map((piece) => ('path' in piece ? look(piece.path, true) : piece.text)).join('');
  };
  const visit = (part: unknown, field: string): unknown => {
    if (typeof part === 'string') return field ? within(field, () => expandText(part)) : expandText(part);
    if (Array.isArray(part)) return part.map((item, index) => visit(item, excerpt(`${field}[${index}]`)));
    if (!isFields(part)) return part;
    return Object.fromEntries(
      Object.entries(part).map(([key, child]) => [key, visit(child, excerpt(`${field}.${key}`))]),
    );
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
