// Picks the one line of a program's output that a message should quote.

/** An error that is followed by more lines than this, stack frames aside, was probably survived. */
const LINES_SEARCHED = 50;

const STACK_FRAME =
  /^(at \S|#\d+ |File ".*", line \d|from \S+:\d|\.\.\. \d+ (more|common)|goroutine \d+ |\S+\.go:\d+|Node\.js v\d)/;

/** What a wrapper adds after the real error, and counts that say there was none. */
const BOILERPLATE =
  /^make\S*: \*\*\*|complete log of this run|^(\W*error\W*)?((process|command) [a-z ]*)?exit(ed)? (with )?(status|code):? \d+\W*$|error\W+(null|none|nil|false)\W*$|\b(0|no) (errors?|failed)\b/i;

/** The surest sign first. */
const SIGNS_OF_AN_ERROR = [
  [
    /^\W*(error|fatal|panic)\b/i,
    /(error|exception|fatal|panic)( ?[([][^)\]]{0,80}[)\]])?:( |$)/i,
    /(?<!['"\w])(ERROR|FATAL|CRITICAL|SEVERE)\b/,
    /\b(level|severity)"?[=:] ?"?(error|fatal)\b/i,
  ],
  [/\b(error|failed|cannot|can't|could not|unable to|denied|refused|forbidden|invalid|not found|no such|timed out)\b/i],
];

/**
 * The last line that names an error, or else the last that is no stack frame. It is never cut, because the caller may
 * still have to redact it.
 */
export function errorLine(output: string): string {
  const all = output
    .split(/[\r\n]+/)
    // Terraform draws a box around an error.
    .map((line) => line.replace(/^[\s│╷╵]+/, '').trimEnd())
    .filter(Boolean);
  const lines = all.filter((line) => !STACK_FRAME.test(line) && !BOILERPLATE.test(line)).slice(-LINES_SEARCHED);
  const index = SIGNS_OF_AN_ERROR.map((signs) =>
    lines.findLastIndex((line) => signs.some((sign) => sign.test(line))),
  ).find((found) => found >= 0);
  if (index === undefined) return lines.at(-1) ?? all.at(-1) ?? '';
  // A line that ends in a colon only announces the error.
  return lines.slice(index, index + (lines[index]?.endsWith(':') ? 2 : 1)).join(' ');
}
