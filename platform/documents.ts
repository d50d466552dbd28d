// Reads YAML and JSON as people save them, and says where a fault is.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type Document as Yaml, isMap, isNode, isScalar, LineCounter, parseAllDocuments, type ScalarTag } from 'yaml';
import { messageOf, UserError } from './errors.js';

export type FieldPath = (string | number)[];

export interface Document {
  value: unknown;
  /** The parsed form, which still has each scalar as it was written. */
  yaml: Yaml;
  /** `file:line` of a field, or of as much of its path as is there. */
  locate: (path?: FieldPath) => string;
}

export interface ReadOptions {
  /** Reads `yes`, `off` and `0644` as kubectl does, as booleans and an octal number. Otherwise this is YAML 1.2. */
  asKubectl?: boolean;
  recursive?: boolean;
}

export const MAX_FILE_BYTES = 8 * 2 ** 20;

const scalar = (type: string, test: RegExp, resolve: ScalarTag['resolve']): ScalarTag => ({
  tag: `tag:yaml.org,2002:${type}`,
  default: true,
  test,
  resolve,
});

// Not the whole of YAML 1.1: kubectl leaves `1:30` and dates as text.
const KUBECTL_SCALARS = [
  scalar('bool', /^(y|Y|yes|Yes|YES|on|On|ON)$/, () => true),
  scalar('bool', /^(n|N|no|No|NO|off|Off|OFF)$/, () => false),
  scalar('int', /^[-+]?0[0-7]+$/, (text) => parseInt(text, 8)),
  scalar('int', /^[-+]?[1-9][0-9]*(_[0-9]+)+$/, (text) => Number(text.replaceAll('_', ''))),
];

/** Each source is a file, a folder of .yaml, .yml and .json files, or `-` for standard input. */
export async function readDocuments(sources: string[], options: ReadOptions = {}): Promise<Document[]> {
  const documents: Document[] = [];
  for (const source of sources) {
    if (source === '-') documents.push(...parseDocuments(await buffer(process.stdin), 'standard input', options));
    else for (const file of filesIn(source, options)) documents.push(...parseDocuments(read(file), file, options));
  }
  return documents;
}

/** Empty documents are left out. `name` is for messages. */
export function parseDocuments(content: Uint8Array | string, name: string, options: ReadOptions = {}): Document[] {
  requireSize(content.length, name);
  const lineCounter = new LineCounter();
  const at = (offset = 0): string => `${name}:${Math.max(1, lineCounter.linePos(offset).line)}`;
  const all = parseAllDocuments(separateJson(decode(content, name)), {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: 'silent',
    customTags: (tags) => (options.asKubectl ? [...KUBECTL_SCALARS, ...tags] : tags),
  });
  return all.flatMap((yaml) => {
    const fault = yaml.errors[0] ?? yaml.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
    if (fault) throw new UserError(`${at(fault.pos[0])}: ${fault.message}`);
    const locate = (path: FieldPath = []): string => at(offsetOf(yaml, path));
    const value = plainValue(yaml, locate());
    return value === null ? [] : [{ value, yaml, locate }];
  });
}

function plainValue(yaml: Yaml, where: string): unknown {
  try {
    const value: unknown = yaml.toJS({ maxAliasCount: 10_000 });
    // An alias inside its own anchor is valid YAML, and nothing that can be sent anywhere.
    JSON.stringify(value);
    return value;
  } catch (error) {
    throw new UserError(`${where}: ${messageOf(error).split('\n')[0]}`);
  }
}

function offsetOf(yaml: Yaml, path: FieldPath): number | undefined {
  if (path.length === 0) return isNode(yaml.contents) ? yaml.contents.range?.[0] : undefined;
  const parent = yaml.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : yaml.getIn(path, true);
  return isNode(node) ? node.range?.[0] : offsetOf(yaml, path.slice(0, -1));
}

function decode(content: Uint8Array | string, name: string): string {
  let text: string;
  if (typeof content === 'string') text = content;
  else {
    // Windows PowerShell writes UTF-16.
    const mark = ((content[0] ?? 0) << 8) | (content[1] ?? 0);
    const encoding = { 0xfffe: 'utf-16le', 0xfeff: 'utf-16be' }[mark] ?? 'utf-8';
    try {
      text = new TextDecoder(encoding, { fatal: true }).decode(content);
    } catch {
      const before = new TextDecoder(encoding).decode(content).split('\ufffd')[0] ?? '';
      throw new UserError(`${name}:${before.split('\n').length}: this is not UTF-8 text. Save the file as UTF-8.`);
    }
  }
  if (text.includes('\0')) throw new UserError(`${name}: this is not UTF-8 text. Save the file as UTF-8.`);
  // Files that were joined with `cat` have a byte order mark each.
  return text.replace(/\r\n?/g, '\n').replace(/^\ufeff+/gm, '');
}

/** JSON objects that follow each other, as `jq` prints them, are documents. No line changes its number. */
function separateJson(text: string): string {
  return /^\s*\{\s*"/.test(text) ? text.replace(/(?<=\}[ \t]*\n+)\{(?=\s*")/g, '--- {') : text;
}

function filesIn(source: string, { recursive }: ReadOptions): string[] {
  if (!attempt(source, () => statSync(source)).isDirectory()) return [source];
  const files = attempt(source, () => readdirSync(source, { recursive, encoding: 'utf8' }))
    .filter((file) => /\.(ya?ml|json)$/i.test(file))
    .sort()
    .map((file) => join(source, file))
    .filter((file) => !attempt(file, () => statSync(file)).isDirectory());
  if (files.length === 0) throw new UserError(`${source}: this folder has no .yaml, .yml or .json file.`);
  return files;
}

function read(file: string): Uint8Array {
  requireSize(attempt(file, () => statSync(file)).size, file);
  return attempt(file, () => readFileSync(file));
}

function requireSize(bytes: number, name: string): void {
  if (bytes > MAX_FILE_BYTES) throw new UserError(`${name}: it is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB.`);
}

function attempt<R>(path: string, access: () => R): R {
  try {
    return access();
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    const cause = { ENOENT: 'no such file or folder', EACCES: 'you may not read it' }[code] ?? messageOf(error);
    throw new UserError(`${path}: ${cause}.`);
  }
}
