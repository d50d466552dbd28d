// Everything that commands print goes through here, because text from a cluster can hold control codes.
import { createInterface } from 'node:readline/promises';
import { stripVTControlCharacters } from 'node:util';
import { excerpt } from '../../api/text.js';
import { UserError } from '../../platform/errors.js';

const CODES = { green: 32, yellow: 33, red: 31, dim: 2, bold: 1 };
export type Colour = keyof typeof CODES;

/** Control codes, and the marks that reverse the direction of text. */
const UNSAFE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Keeps lines and tabs. Colours and cursor movements are dropped, and other control codes are spelt out. */
export function safe(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, '\n').replace(UNSAFE, escape);
}

export function safeLine(text: string): string {
  return safe(text)
    .trim()
    .replace(/\s*[\n\t]\s*/g, ' ');
}

function escape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Plain in a pipe, and with NO_COLOR. The text must be safe already. */
export function paint(colour: Colour | undefined, text: string): string {
  const { NO_COLOR, TERM } = process.env;
  return colour && process.stdout.isTTY && !NO_COLOR && TERM !== 'dumb' ? `\x1b[${CODES[colour]}m${text}\x1b[0m` : text;
}

export function say(text: string): void {
  console.log(safe(text));
}

export function warn(text: string): void {
  console.error(safe(text));
}

export type Cell = string | { text: string; colour?: Colour };

/** Aligned as kubectl's are. On a terminal the last column is cut to fit. */
export function table(rows: Cell[][]): string {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? { text: safeLine(cell) } : { ...cell, text: safeLine(cell.text) })),
  );
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.text.length ?? 0), 0),
  );
  const indent = widths.slice(0, -1).reduce((sum, width) => sum + width + 3, 0);
  const room = process.stdout.columns ? Math.max(30, process.stdout.columns - indent) : Infinity;
  const fit = (text: string, column: number): string => {
    if (column < widths.length - 1) return text.padEnd(widths[column] ?? 0);
    return excerpt(text, room);
  };
  const line = (row: Exclude<Cell, string>[]): string =>
    row.map(({ text, colour }, column) => paint(colour, fit(text, column))).join('   ');
  return cells.map((row) => line(row).trimEnd()).join('\n');
}

export type Format = 'json' | 'yaml';

export async function printAs(format: Format, value: unknown): Promise<void> {
  const json = JSON.stringify(value, undefined, 2);
  // Both formats put such characters in double quotes, where an escape means the same.
  const text = format === 'json' ? json : (await import('yaml')).stringify(JSON.parse(json), { compat: 'yaml-1.1' });
  console.log(text.trimEnd().replace(/(?![\n\t])\p{Cc}/gu, escape));
}

/** Throws unless the person answers yes. Without a terminal, only `--yes` can. */
export async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY) throw new UserError(`${question} There is no terminal to ask on, so pass --yes.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${safe(question)} [y/N] `).catch(() => ''), closed]);
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new UserError('Nothing was changed.');
}
