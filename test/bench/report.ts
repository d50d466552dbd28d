// Verdicts, and the two tables in Markdown.
import { type Bench, median } from './bench.js';
import { total } from './usage.js';

export interface Check {
  figure: string;
  target: string;
  verdict: 'met' | 'MISSED' | 'not measured';
}

/** The times are median seconds. */
export interface Result {
  work: string;
  floor?: number;
  helm?: number;
  windlass?: number;
  checks: Check[];
}

export const atMost = (unit: string, value: number, limit: number) =>
  check(unit, value, `at most ${limit}`, value <= limit);
export const atLeast = (unit: string, value: number, limit: number) =>
  check(unit, value, `at least ${limit}`, value >= limit);
export const below = (unit: string, value: number, limit: number) =>
  check(unit, value, `under ${limit}`, value < limit);
export const none = (unit: string, value: number) => check(unit, value, 'none', value === 0);

function check(unit: string, value: number, target: string, met: boolean): Check {
  if (Number.isNaN(value)) return { figure: `? ${unit}`, target, verdict: 'not measured' };
  const digits = Number.isInteger(value) || value >= 100 ? 0 : 2;
  return { figure: `${value.toFixed(digits)} ${unit}`, target, verdict: met ? 'met' : 'MISSED' };
}

export function resultsTable(results: Result[]): string {
  const rows = results.flatMap(({ work, floor, helm, windlass, checks }) => {
    const times = [floor, helm, windlass].map((seconds) => (seconds === undefined ? '' : `${seconds.toFixed(2)} s`));
    return checks.map(({ figure, target, verdict }, index) => [
      ...(index === 0 ? [work, ...times] : ['', '', '', '']),
      figure,
      target,
      verdict,
    ]);
  });
  return table(['Work', 'Floor', 'Helm', 'Windlass', 'Measured', 'Target', 'Verdict'], rows);
}

/** Median CPU milliseconds per object. `others` is whatever else ran on the machine, and so the noise. */
export function profileTable(samples: Bench['samples']): string {
  if (samples.size === 0) return '';
  const processes = Object.keys([...samples.values()][0].taken[0].cpu);
  const rows = [...samples].map(([name, { count, taken }]) => {
    const seconds = taken.map((sample) => sample.seconds);
    const perObject = (pick) => ((median(taken.map(pick)) * 1000) / count).toFixed(0);
    return [
      name,
      `${Math.min(...seconds).toFixed(2)} to ${Math.max(...seconds).toFixed(2)}`,
      ...processes.map((process) => perObject(({ cpu }) => cpu[process])),
      perObject(({ cpu }) => total(cpu)),
      perObject(({ noise }) => noise),
    ];
  });
  return table(['CPU ms per object', 'Range, s', ...processes, 'all', 'others'], rows);
}

function table(head: string[], rows: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  const line = (row: string[]) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}
