// Keeps the cost of reading YAML in proportion to its length. The library's own checks do not: `maxAliasCount` counts
// neither empty lists nor the length of a text, and both finding an anchor and `uniqueKeys` take quadratic time.
import {
  Composer,
  type CST,
  type Document,
  type ErrorCode,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  Lexer,
  type LineCounter,
  type Node,
  Parser,
  type Tags,
} from 'yaml';

const MAX_TOKENS = 3_000_000;
const MAX_DOCUMENTS = 50_000;
const MAX_DEPTH = 200;
/** As in kubectl. */
const MAX_GROWTH = 100;
const MAX_REPEATED = { values: 500_000, characters: 32_000_000 };

interface Size {
  values: number;
  characters: number;
  depth: number;
}

/** What aliases have repeated so far. Documents that are read together share one. */
export type Repeated = Omit<Size, 'depth'>;

export class YamlFault extends Error {
  constructor(
    readonly offset: number | undefined,
    message: string,
  ) {
    super(message);
  }
}

const tooDeep = (offset?: number): YamlFault =>
  new YamlFault(offset, `it is nested deeper than the limit of ${MAX_DEPTH}.`);
const count = (limit: number): string => limit.toLocaleString('en');
const tooMany = (limit: number, what: string): YamlFault =>
  new YamlFault(undefined, `it is over the limit of ${count(limit)} ${what}. Split the file.`);

/** Yields one document at a time, and throws at the first fault. `tags` take precedence over those of YAML 1.2. */
export function* composeDocuments(text: string, lines: LineCounter, tags: Tags): Generator<Document> {
  const composer = new Composer({
    merge: true,
    uniqueKeys: false,
    logLevel: 'silent',
    customTags: (own) => [...tags, ...own],
  });
  // The library would go on after an error, and can collect millions. It has no option to stop.
  let first: YamlFault | undefined;
  const onError = (
    at: number | number[] | { offset: number },
    code: ErrorCode,
    message: string,
    isWarning = false,
  ): void => {
    if (isWarning && code !== 'TAG_RESOLVE_FAILED') return;
    throw (first ??= new YamlFault(typeof at === 'number' ? at : Array.isArray(at) ? at[0] : at.offset, message));
  };
  Object.assign(composer, { onError });
  let documents = 0;
  for (const document of composer.compose(parseTokens(text, lines))) {
    const [fault] = document.errors;
    if (fault) throw new YamlFault(fault.pos[0], fault.message);
    if (++documents > MAX_DOCUMENTS) throw tooMany(MAX_DOCUMENTS, 'documents');
    yield document;
  }
}

function* parseTokens(text: string, lines: LineCounter): Generator<CST.Token> {
  // Parsing takes a few hundred bytes for each token, so those of a long text are counted before it starts.
  if (text.length > MAX_TOKENS / 2) checkTokens(text);
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error')
        throw new YamlFault(token.offset, `${token.message}: ${JSON.stringify(token.source)}`);
      yield token;
    }
    // The stack also holds the document and a scalar.
    if (parser.stack.length > MAX_DEPTH + 2) throw tooDeep(parser.offset);
  }
  yield* parser.end();
}

function checkTokens(text: string): void {
  const lexer = new Lexer().lex(text);
  for (let tokens = 1; !lexer.next().done; tokens++) if (tokens > MAX_TOKENS) throw tooMany(MAX_TOKENS, 'YAML tokens');
}

/** Replaces each alias with its anchor's node, and refuses repeated keys and a result that is too large. */
export function resolveAliases(document: Document, repeated: Repeated): void {
  const resolver = new AliasResolver(repeated);
  const [contents, { values }] = resolver.resolve(document.contents, 0);
  document.contents = contents as Node;
  if (values > MAX_GROWTH * resolver.written) {
    const message = `its aliases multiply its values by more than the limit of ${MAX_GROWTH}.`;
    throw new YamlFault(offsetOf(contents), message);
  }
}

function offsetOf(node: unknown): number | undefined {
  return isNode(node) ? node.range?.[0] : undefined;
}

class AliasResolver {
  written = 0;
  /** An anchor has no size until its node has ended. */
  readonly #anchors = new Map<string, { node: Node; size?: Size }>();

  constructor(private readonly repeated: Repeated) {}

  resolve(node: unknown, depth: number): [unknown, Size] {
    if (depth > MAX_DEPTH) throw tooDeep(offsetOf(node));
    this.written++;
    if (isAlias(node)) return this.#follow(node.source, offsetOf(node), depth);
    const size = { values: 1, characters: isScalar(node) ? (node.source?.length ?? 0) : 0, depth: 0 };
    if (!isNode(node)) return [node, size];

    const anchor: { node: Node; size?: Size } = { node };
    if (node.anchor) this.#anchors.set(node.anchor, anchor);
    delete node.anchor;
    if (isCollection(node)) node.items = node.items.map((item) => this.#item(item, size, depth + 1));
    if (isMap(node)) refuseRepeatedKeys(node.items.map(({ key }) => key));
    anchor.size = size;
    return [node, size];
  }

  /** Adds the item to its collection's `total`. */
  #item(item: unknown, total: Size, depth: number): unknown {
    const add = (part: unknown, isCopied = false): unknown => {
      const [resolved, size] = this.resolve(part, depth);
      total.values += size.values;
      total.characters += size.characters;
      total.depth = Math.max(total.depth, size.depth + 1);
      if (isCopied && !isAlias(part)) this.#repeat(size, offsetOf(part));
      return resolved;
    };
    if (!isPair(item)) return add(item);
    // The library copies a merged map, and a collection that is a key, once for each level that it is nested.
    item.key = add(item.key, isCollection(item.key));
    item.value = add(item.value, isMergeKey(item.key));
    return item;
  }

  #follow(name: string, offset: number | undefined, depth: number): [Node, Size] {
    const { node, size } = this.#anchors.get(name) ?? {};
    if (!node) throw new YamlFault(offset, `the alias *${name} has no anchor before it.`);
    if (!size) throw new YamlFault(offset, `the alias *${name} is inside its own anchor, which is circular.`);
    if (depth + size.depth > MAX_DEPTH) throw tooDeep(offset);
    this.#repeat(size, offset);
    return [node, size];
  }

  #repeat(size: Size, offset: number | undefined): void {
    for (const unit of ['values', 'characters'] as const) {
      if ((this.repeated[unit] += size[unit]) <= MAX_REPEATED[unit]) continue;
      const limit = `${count(MAX_REPEATED[unit])} ${unit}`;
      throw new YamlFault(offset, `aliases and merge keys repeat more than the limit of ${limit}.`);
    }
  }
}

function isMergeKey(key: unknown): boolean {
  return isScalar(key) && key.source === '<<';
}

function refuseRepeatedKeys(keys: unknown[]): void {
  const seen = new Set<unknown>();
  for (const key of keys.filter(isScalar)) {
    if (seen.has(key.value)) throw new YamlFault(offsetOf(key), 'Map keys must be unique');
    seen.add(key.value);
  }
}
