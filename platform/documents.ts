// Reads YAML and JSON as people save them, and says where a fault is.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type CollectionTag, type Document as Yaml, isMap, isNode, isScalar, LineCounter, type ScalarTag } from 'yaml';
import { messageOf, UserError } from './errors.js';
import { composeDocuments, type Repeated, resolveAliases, YamlFault } from './yaml-limits.js';

export type FieldPath = (string | number)[];

export interface Document {
  value: unknown;
  /** The parsed form, which still has each scalar as it was written. */
  yaml: Yaml;
  /** `file:line` of a field, or of as much of its path as is there. */
  locate: (path?: FieldPath) => string;
  usage: Usage;
}

/** How much of the limits has been used by the files that are read together. */
interface Usage extends Repeated {
  includedBytes: number;
}

export interface ReadOptions {
  /** Reads `yes`, `off` and `0644` as kubectl does, as booleans and an octal number. Otherwise this is YAML 1.2. */
  asKubectl?: boolean;
  recursive?: boolean;
  /** The document that names this file, whose limits it shares. */
  includedBy?: Document;
}

export const MAX_FILE_BYTES = 8 * 2 ** 20;
/** What an included file counts for at least, since reading one has a cost of its own. */
const MIN_INCLUDED_BYTES = 4096;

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

// A plain list, as it is to kubectl. The library compares each of its keys with all the others.
const ORDERED_MAP: CollectionTag = { tag: 'tag:yaml.org,2002:omap', collection: 'seq', resolve: (list) => list };

/** Each source is a file, a folder of .yaml, .yml and .json files, or `-` for standard input. */
export async function readDocuments(sources: string[], options: ReadOptions = {}): Promise<Document[]> {
  const usage = usageFor(options);
  const documents: Document[][] = [];
  for (const source of sources) {
    if (source === '-') documents.push(parse(await buffer(process.stdin), 'standard input', options, usage));
    else for (const file of filesIn(source, options)) documents.push(parse(read(file), file, options, usage));
  }
  return documents.flat();
}

/** Empty documents are left out. `name` is for messages. */
export function parseDocuments(content: Uint8Array | string, name: string, options: ReadOptions = {}): Document[] {
  return parse(content, name, options, usageFor(options));
}

function usageFor({ includedBy }: ReadOptions): Usage {
  return includedBy?.usage ?? { values: 0, characters: 0, includedBytes: 0 };
}

function parse(content: Uint8Array | string, name: string, options: ReadOptions, usage: Usage): Document[] {
  requireSize(content.length, name);
  if (options.includedBy && (usage.includedBytes += Math.max(content.length, MIN_INCLUDED_BYTES)) > MAX_FILE_BYTES) {
    throw new UserError(`${name}: the included files together are over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB.`);
  }
  const text = separateJson(decode(content, name));
  const lineCounter = new LineCounter();
  const at = (offset = 0): string => `${name}:${Math.max(1, lineCounter.linePos(offset).line)}`;
  const customTags = [...(options.asKubectl ? KUBECTL_SCALARS : []), ORDERED_MAP];
  const documents: Document[] = [];
  try {
    for (const yaml of composeDocuments(text, lineCounter, customTags)) {
      resolveAliases(yaml, usage);
      const value = plainValue(yaml);
      if (value !== null) documents.push({ value, yaml, usage, locate: (path = []) => at(offsetOf(yaml, path)) });
    }
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    if (error.offset === undefined) throw new UserError(`${name}: ${error.message}`);
    throw new UserError(`${at(error.offset)}: ${error.message}${hintAt(text, error.offset)}`);
  }
  return documents;
}

/** What pasting leaves in a line, and the parser's message does not name. */
function hintAt(text: string, offset: number): string {
  const [line = ''] = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1);
  if (line.startsWith('```')) return ' (remove the Markdown fence)';
  if (line.trimStart().startsWith('//')) return ' (a comment starts with #, not //)';
  return line.includes('\u00a0') ? ' (this line has a no-break space)' : '';
}

function plainValue(yaml: Yaml): unknown {
  try {
    return yaml.toJS();
  } catch (error) {
    throw new YamlFault(offsetOf(yaml, []) ?? 0, messageOf(error));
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
  return /^\s*\{\s*"/.test(text) ? text.replace(/(\}[ \t]*\n+)\{(?=\s*")/g, '$1--- {') : text;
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
