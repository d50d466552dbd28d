import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Takes ytt's arguments. Its programs are JavaScript: what one returns is printed, as JSON unless it is text. */
export function writeYttStandIn(dir: string) {
  const source = `#!${process.execPath}
const [flag, file, ...rest] = process.argv.slice(2);
if (flag !== '-f' || file !== '-' || rest.some((arg, at) => (at % 2 === 0) !== (arg === '--data-value-yaml'))) {
  throw new Error('unexpected arguments');
}
const pairs = rest.filter((_, at) => at % 2).map((arg) => /^(\\w+)=(.*)$/s.exec(arg));
const values = Object.fromEntries(pairs.map(([, key, json]) => [key, JSON.parse(json)]));
const result = new Function('data', require('node:fs').readFileSync(0, 'utf8'))({ values });
console.log(typeof result === 'string' ? result : JSON.stringify(result));
`;
  writeFileSync(join(dir, 'ytt'), source, { mode: 0o755 });
}
