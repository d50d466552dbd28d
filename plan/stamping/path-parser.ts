// kubectl's dialect of JSONPath, in which the braces and the leading dot are optional.
import { Problem } from '../problem.js';
import { spend } from './budget.js';
import { LIMIT } from './limits.js';

export type Operator = '==' | '!=' | '<' | '<=' | '>' | '>=';
export type Operand = { path: Segment[] } | { literal: string | number | boolean };

export type Segment =
  | { is: 'field'; name: string }
  | { is: 'wildcard' }
  | { is: 'descent' }
  | { is: 'index'; at: number }
  | { is: 'slice'; start?: number; end?: number; step: number }
  | { is: 'union'; of: Segment[][] }
  | { is: 'filter'; left: Operand; test?: { operator: Operator; right: Operand } };

const FIELD = /(?:\\.|[^\\\s.,[\]$@{}])+/sy;
const FIELD_IN_FILTER = /(?:\\.|[^\\\s.,[\]$@{}()!<>=])+/sy;
const QUOTED_KEY = /'([^']*)'/y;
const SLICE = /(-?\d+)?:(-?\d+)?(?::(-?\d+)?)?/y;
const STRING = /"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'/sy;
const ESCAPES = new Map(Object.entries({ n: '\n', r: '\r', t: '\t' }));

/** Throws a Problem that says where the path stops making sense. */
export function parsePath(written: string): Segment[] {
  if (written.length > LIMIT.pathLength) throw new Problem(`a path may have at most ${LIMIT.pathLength} characters`);
  spend(written.length / 2);
  const text = written
    .trim()
    .replace(/^\{(.*)\}$/s, '$1')
    .trim();
  if (!text) throw new Problem('the path is empty');
  return new Parser(text).whole();
}

class Parser {
  #at = 0;

  constructor(private readonly text: string) {}

  whole(): Segment[] {
    const first = this.#take(/[$@]/y) ? [] : this.#field(0);
    const segments = [...first, ...this.#segments(0)];
    if (this.#at < this.text.length) throw this.#expected('a dot or [');
    return segments;
  }

  #segments(depth: number): Segment[] {
    const segments: Segment[] = [];
    for (;;) {
      if (this.#take(/\.\./y)) {
        if (segments.at(-1)?.is === 'descent' || this.text[this.#at] === '.') throw this.#expected('a name');
        segments.push({ is: 'descent' }, ...this.#field(depth));
      } else if (this.#take(/\./y)) segments.push(...this.#field(depth));
      else if (this.#take(/\[\?\(\s*/y)) segments.push(this.#filter(depth + 1));
      else if (this.#take(/\[\s*/y)) segments.push(...this.#brackets());
      else return segments;
    }
  }

  #field(depth: number): Segment[] {
    const written = this.#take(depth > 0 ? FIELD_IN_FILTER : FIELD)?.[0];
    return written === undefined ? [] : [fieldNamed(written)];
  }

  #brackets(): Segment[] {
    const choices = [this.#choice()];
    while (this.#take(/\s*,\s*/y)) choices.push(this.#choice());
    if (!this.#take(/\s*\]/y)) throw this.#expected(']');
    return choices.length > 1 ? [{ is: 'union', of: choices }] : choices.flat();
  }

  #choice(): Segment[] {
    if (this.#take(/\*/y)) return [{ is: 'slice', step: 1 }];
    // As in kubectl, a dot separates names even between quotes.
    const key = this.#take(QUOTED_KEY)?.[1];
    if (key !== undefined) return (key.match(/(?:\\.|[^.])+/gs) ?? ['']).map(fieldNamed);
    const slice = this.#take(SLICE);
    if (slice) {
      const [start, end, step = 1] = slice.slice(1).map((part) => (part ? Number(part) : undefined));
      if (step < 1) throw new Problem('the step of a slice must be above 0');
      return [{ is: 'slice', start, end, step }];
    }
    const index = this.#take(/-?\d+/y);
    if (!index) throw this.#expected("an index, a slice, * or a 'key'");
    return [{ is: 'index', at: Number(index[0]) }];
  }

  #filter(depth: number): Segment {
    if (depth > LIMIT.pathNesting) throw new Problem(`filters may be nested at most ${LIMIT.pathNesting} deep`);
    const left = this.#operand(depth);
    const operator = this.#take(/\s*(==|!=|<=?|>=?)\s*/y)?.[1] as Operator | undefined;
    const test = operator && { operator, right: this.#operand(depth) };
    if (!this.#take(/\s*\)\]/y))
      throw this.#expected(test ? ')], since a filter has one comparison' : 'a comparison or )]');
    return { is: 'filter', left, test };
  }

  #operand(depth: number): Operand {
    if (this.#take(/@|(?=\.)/y)) return { path: this.#segments(depth) };
    const quoted = this.#take(STRING);
    if (quoted) return { literal: unescaped(quoted[1] ?? quoted[2] ?? '') };
    const plain = this.#take(/true|false|[-+]?\d+(?:\.\d+)?/y)?.[0];
    if (!plain) throw this.#expected('@, a quoted string, a number, true or false');
    return { literal: /\d/.test(plain) ? Number(plain) : plain === 'true' };
  }

  #take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.text) ?? undefined;
    this.#at += match?.[0].length ?? 0;
    return match;
  }

  #expected(what: string): Problem {
    const place = this.#at < this.text.length ? `at character ${this.#at + 1}` : 'at its end';
    return new Problem(`the path does not parse: ${place} it needs ${what}`);
  }
}

function fieldNamed(written: string): Segment {
  return written === '*' ? { is: 'wildcard' } : { is: 'field', name: written.replace(/\\(.)/gs, '$1') };
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/gs, (_all, code: string | undefined, character: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES.get(character) ?? character),
  );
}
