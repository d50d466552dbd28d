// A mutable gate has one object for all revisions. A mark on it, which is written together with its spec so that no crash
// can part the two, says what tells this revision's result from an earlier one's.
import { z } from 'zod';
import { canonicalJson, digest } from '../../api/digest.js';
import { ANNOTATION } from '../../api/labels.js';
import type { KubeObject } from '../../api/objects.js';
import { attempt, Problem } from '../problem.js';
import { withBudget } from './budget.js';
import { findAll } from './path.js';
import { type RenderedStep, saltedDigest, type Stamp } from './stamp.js';

/** Digests of some rendered values, which tell a revision in them from a constant that merely looks like one. */
const traceSchema = z.object({
  values: z.string(),
  /** The latest revision that they contained, how often they did, and what they were then. */
  named: z.object({ revision: z.string(), count: z.number(), values: z.string(), isConstant: z.boolean() }).optional(),
});
type Trace = z.output<typeof traceSchema>;

const markSchema = z.object({
  /** Digests of the present revision and template. */
  revision: z.string(),
  template: z.string(),
  spec: traceSchema,
  compared: traceSchema,
  /** If observedMatches compares the revision, any result that meets the rule belongs to it. */
  comparesRevision: z.boolean(),
  /** This template has put a revision in the spec, so a spec without the present one is about another. */
  carriesRevisions: z.boolean(),
  /**
   * Which results belong to the revision if the rule does not compare it. `current` means those of the present generation.
   * With `none` the user has to act, and with `other` the gate waits for the spec to come to this revision.
   */
  results: z.enum(['any', 'current', 'none', 'other']),
  /** The generation before the spec changed. The server may have found that the change is none. */
  earlierGeneration: z.string().optional(),
});
type Mark = z.output<typeof markSchema>;

/** With the UID, because an object that is restored from a backup counts from 1 again. */
function generationOf({ metadata }: KubeObject): string {
  return `${metadata.uid}/${metadata.generation}`;
}

function markOf({ metadata }: KubeObject): Mark | undefined {
  try {
    return markSchema.parse(JSON.parse(metadata.annotations?.[ANNOTATION.gate] ?? ''));
  } catch {
    return undefined;
  }
}

export function ownResults(object: KubeObject): Mark['results'] {
  const mark = markOf(object);
  if (!mark || mark.comparesRevision) return 'any';
  return mark.earlierGeneration === generationOf(object) ? 'none' : mark.results;
}

/** Undefined unless the step is a gate that waits for a result. */
export function nextMark(order: RenderedStep, stamp: Stamp, live: KubeObject | undefined): Mark | undefined {
  const { template, deployment, salts, before } = order;
  const { observedMatches = [], observedCompletion } = template.spec;
  // Where the template gives both sides of a pair, there is no result to wait for.
  const compared = observedMatches
    .map(({ input, output }) => [valueIn(stamp, input), valueIn(stamp, output)])
    .filter((pair) => pair.includes(undefined));
  if (!deployment || (!observedCompletion && compared.length === 0)) return undefined;

  const { revision } = deployment.values;
  const digestOf = (value: unknown): string => saltedDigest(value, deployment.salt ? [deployment.salt] : []);
  const past = live && markOf(live);
  const isNewRevision = past?.revision !== digestOf(revision);
  const traceOf = (values: unknown, earlier: Trace | undefined): [Trace, boolean] => {
    const now = { revision: digestOf(commitOf(revision) ?? revision), values: saltedDigest(values, salts) };
    const count = countRevision(values, revision);
    if (count > 0) {
      const named = { ...now, count, isConstant: isConstant({ ...now, count }, earlier) };
      return [{ values: now.values, named }, !named.isConstant];
    }
    // Values that change together with this revision are its own, whichever other one they contain.
    const isOwn = isNewRevision && now.values !== earlier?.values;
    return [{ values: now.values, named: isOwn ? undefined : earlier?.named }, false];
  };
  const { apiVersion, kind, metadata, status, ...content } = stamp;
  const [spec, specNamesRevision] = traceOf(content, past?.spec);
  const [pairs, comparesRevision] = traceOf(compared, past?.compared);
  const templateDigest = digest(template.spec);
  const now = {
    revision: digestOf(revision),
    template: templateDigest,
    carriesRevisions: specNamesRevision || (past?.template === templateDigest && past.carriesRevisions),
    spec,
    compared: pairs,
    comparesRevision,
  };

  // An object that Windlass has stamped before, and that has lost its mark, could be at any revision.
  if (!live || !(past ?? before?.applied)) return { ...now, results: 'any' };
  if (now.carriesRevisions && countRevision(content, revision) === 0) return { ...now, results: 'other' };
  return { ...now, ...resultsAfter(past, now, specNamesRevision, live) };
}

function resultsAfter(
  past: Mark | undefined,
  now: Pick<Mark, 'revision' | 'spec'>,
  specNamesRevision: boolean,
  live: KubeObject,
): Pick<Mark, 'results' | 'earlierGeneration'> {
  const isSameRevision = past?.revision === now.revision;
  if (isSameRevision && (past.results === 'any' || past.results === 'current')) {
    return { results: past.results, earlierGeneration: past.earlierGeneration };
  }
  if (specNamesRevision) return { results: 'current' };
  // A change that comes later than the revision may be an unrelated edit, or an input that lags behind.
  if (!past || isSameRevision || now.spec.values === past.spec.values) return { results: 'none' };
  return { results: 'current', earlierGeneration: generationOf(live) };
}

/** Whether values that contain the revision were the same for another one, as `pool-2` is for the revisions 1 and 2. */
function isConstant(now: { revision: string; count: number; values: string }, earlier: Trace | undefined): boolean {
  const named = earlier?.named;
  if (!named) return earlier?.values === now.values;
  // An edit mends a template only if it puts the revision in one more place.
  if (named.revision === now.revision) return named.isConstant && now.count <= named.count;
  return named.values === now.values;
}

function valueIn(stamp: Stamp, path: string): unknown {
  const found = attempt(() => withBudget(() => findAll(path, stamp)));
  return found instanceof Problem ? undefined : found[0];
}

/** Of a revision such as Flux's `main@sha1:6f3a`, the last part, which is what its URL has. */
function shortRevision(revision: unknown): string | undefined {
  return typeof revision === 'string' || typeof revision === 'number'
    ? String(revision).split(/[/:]/).at(-1)
    : undefined;
}

/** A commit is the same revision on whichever branch it is. Another last part, such as a file's name, is not. */
function commitOf(revision: unknown): string | undefined {
  return typeof revision === 'string' ? /(?:^|[/:])([\da-f]{7,})$/.exec(revision)?.[1] : undefined;
}

/** How often a value contains the revision as a whole word, which may begin with a `v`. */
function countRevision(value: unknown, revision: unknown): number {
  if (typeof value === 'object')
    return Object.values(value ?? {}).reduce<number>((sum, part) => sum + countRevision(part, revision), 0);
  if (typeof value !== 'string') return Number(value === revision);
  const word = shortRevision(revision);
  const pieces = word ? value.split(word) : [];
  const isWhole = (following: string, index: number): boolean =>
    !/([a-z\d]|\d\.)$/i.test(pieces[index]?.slice(-3).replace(/v$/, '') ?? '') && !/^([a-z\d]|\.\d)/i.test(following);
  return pieces.slice(1).filter(isWhole).length;
}

export function hasMark(live: KubeObject, mark: Mark | undefined): boolean {
  return canonicalJson(markOf(live)) === canonicalJson(mark);
}

export function withMark(stamp: Stamp, mark: Mark | undefined): Stamp {
  if (!mark) return stamp;
  const annotations = { ...stamp.metadata.annotations, [ANNOTATION.gate]: canonicalJson(mark) };
  return { ...stamp, metadata: { ...stamp.metadata, annotations } };
}
