// YAML in the style of Go's yaml.v3, because Cartographer's previews and digests of outputs are made from that text.
import { isFields } from '../fields.js';

const INDENT = 4;

/** What some version of YAML would read as another type. */
const AMBIGUOUS = [
  /^(|~|null|Null|NULL|true|True|TRUE|false|False|FALSE|y|Y|yes|Yes|YES|n|N|no|No|NO|on|On|ON|off|Off|OFF|<<)$/,
  /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/,
  /^[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?$/,
  /^\d{4}-\d\d?-\d\d?([Tt]\d\d?:\d\d?:\d\d?(\.\d+)?(Z|[-+]\d\d:\d\d)| \d\d?:\d\d?:\d\d?(\.\d+)?)?$/,
];
const NUMBER = /^[-+]?(0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+|(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?)$/;
const UNPRINTABLE = /[^\n\t -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const NOT_PLAIN = /^(---|\.\.\.|[ #,[\]{}&*!|>'"%@`]|[-?](?: |$))|:( |$)| #| $/;
// prettier-ignore
const ESCAPES = new Map(Object.entries({
  '\0': '0', '\x07': 'a', '\b': 'b', '\t': 't', '\n': 'n', '\v': 'v', '\f': 'f', '\r': 'r', '\x1b': 'e',
  '"': '"', '\\': '\\', '\x85': 'N', '\u2028': 'L', '\u2029': 'P',
}));

export function goYaml(value: unknown): string {
  return `${isCollection(value) ? block(value, 0) : scalar(value, 0)}\n`;
}

function isCollection(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}

/** Its first line is not indented, since it may follow a dash. */
function block(value: object, indent: number): string {
  const deeper = INDENT * Math.floor(indent / INDENT + 1);
  const item = (part: unknown): string => `- ${isCollection(part) ? block(part, indent + 2) : scalar(part, indent, 2)}`;
  const entry = ([key, part]: [string, unknown]): string => {
    const rest = isCollection(part)
      ? `\n${' '.repeat(deeper)}${block(part, deeper)}`
      : ` ${scalar(part, indent, deeper - indent)}`;
    return `${key.includes('\n') ? doubleQuoted(key) : scalar(key, 0)}:${rest}`;
  };
  const lines = Array.isArray(value)
    ? value.map(item)
    : Object.entries(value)
        .sort(([a], [b]) => compareKeys(a, b))
        .map(entry);
  return lines.join(`\n${' '.repeat(indent)}`);
}

/** Runs of digits compare as numbers, and letters come after other characters, except straight after a digit. */
function compareKeys(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const [x, y] = [a[at], b[at]];
  if (x === undefined || y === undefined) return a.length - b.length;
  const [xIsLetter, yIsLetter] = [/\p{L}/u.test(x), /\p{L}/u.test(y)];
  if (xIsLetter !== yIsLetter) return xIsLetter === /\d/.test(a[at - 1] ?? '') ? -1 : 1;
  const shared = /(?<!\d)\d*$/.exec(a.slice(0, at))?.[0] ?? '';
  const [m = '', n = ''] = [a, b].map((key) => shared + /^\d*/.exec(key.slice(at))?.[0]);
  return Number(m) - Number(n) || m.length - n.length || (x < y ? -1 : 1);
}

/** Text of several lines goes `step` deeper than its parent's `indent`. */
function scalar(value: unknown, indent: number, step = INDENT): string {
  if (typeof value === 'string') return text(value, indent, step);
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return float(value);
  return isFields(value) ? '{}' : JSON.stringify(value);
}

function float(value: number): string {
  const exponential = value.toExponential();
  const exponent = Number(exponential.split('e')[1]);
  return exponent < -4 || exponent >= 21 ? exponential.replace(/e([-+])(\d)$/, 'e$10$2') : String(value);
}

function text(value: string, indent: number, step: number): string {
  if (UNPRINTABLE.test(value)) return doubleQuoted(value);
  if (value.includes('\n')) return / \n| $/.test(value) ? doubleQuoted(value) : literal(value, indent, step);
  const isNumber = !value.startsWith('_') && NUMBER.test(value.replaceAll('_', ''));
  if (value.includes('\t') || isNumber || AMBIGUOUS.some((form) => form.test(value))) return doubleQuoted(value);
  return NOT_PLAIN.test(value) ? `'${value.replaceAll("'", "''")}'` : value;
}

function literal(value: string, indent: number, step: number): string {
  const chomping = !value.endsWith('\n') ? '-' : value === '\n' || value.endsWith('\n\n') ? '+' : '';
  const lines = value
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => line && ' '.repeat(indent + step) + line);
  return [`|${/^[ \n]/.test(value) ? step : ''}${chomping}`, ...lines].join('\n');
}

function doubleQuoted(value: string): string {
  const escape = (character: string): string => {
    const known = ESCAPES.get(character);
    if (known || !UNPRINTABLE.test(character)) return known ? `\\${known}` : character;
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    const [letter, width] = code.length <= 2 ? ['x', 2] : code.length <= 4 ? ['u', 4] : ['U', 8];
    return `\\${letter}${code.padStart(width, '0')}`;
  };
  return `"${[...value].map(escape).join('')}"`;
}
