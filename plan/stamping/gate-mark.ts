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
  /** The latest revision that they contained, and what they were then. */
  named: z.object({ revision: z.string(), values: z.string(), isConstant: z.boolean() }).optional(),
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
  /** Which results belong to it otherwise: any, those of the present generation, or none. */
  results: z.enum(['any', 'current', 'none']),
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
    const now = { revision: digestOf(shortRevision(revision)), values: saltedDigest(values, salts) };
    if (namesRevision(values, revision)) {
      const named = { ...now, isConstant: isConstant(now, earlier) };
      return [{ values: now.values, named }, !named.isConstant];
    }
    // Values that change together with this revision are its own, whichever other one they contain.
    const isOwn = isNewRevision && now.values !== earlier?.values;
    return [{ values: now.values, named: isOwn ? undefined : earlier?.named }, false];
  };
  const { apiVersion, kind, metadata, status, ...content } = stamp;
  const [spec, specNamesRevision] = traceOf(content, past?.spec);
  const [pairs, comparesRevision] = traceOf(compared, past?.compared);
  const now = {
    revision: digestOf(revision),
    template: digest(template.spec),
    spec,
    compared: pairs,
    comparesRevision,
  };

  // An object that Windlass has stamped before, and that has lost its mark, could be at any revision.
  if (!live || !(past ?? before?.applied)) return { ...now, results: 'any' };
  if (past && !isNewRevision && past.results !== 'none') return { ...past, ...now };
  if (specNamesRevision) return { ...now, results: 'current' };
  if (past && hasSpecChangedFor(now, past))
    return { ...now, results: 'current', earlierGeneration: generationOf(live) };
  return { ...now, results: 'none' };
}

/** Whether values that contain the revision were the same for another one, as `pool-2` is for the revisions 1 and 2. */
function isConstant(now: { revision: string; values: string }, earlier: Trace | undefined): boolean {
  const named = earlier?.named;
  if (!named) return earlier?.values === now.values;
  return named.values === now.values && (named.isConstant || named.revision !== now.revision);
}

/** A change that comes later, with no change of the template, may be an input that has only now reached an earlier revision. */
function hasSpecChangedFor(now: Pick<Mark, 'revision' | 'template' | 'spec'>, past: Mark): boolean {
  return now.spec.values !== past.spec.values && (now.revision !== past.revision || now.template !== past.template);
}

function valueIn(stamp: Stamp, path: string): unknown {
  const found = attempt(() => withBudget(() => findAll(path, stamp)));
  return found instanceof Problem ? undefined : found[0];
}

/** Of a revision such as Flux's `main@sha1:6f3a`, the last part, which is what its URL has. */
function shortRevision(revision: unknown): unknown {
  return typeof revision === 'string' ? revision.split(/[/:]/).at(-1) : revision;
}

/** As a whole word, which may begin with a `v`. */
function namesRevision(value: unknown, revision: unknown): boolean {
  if (typeof value === 'object') return Object.values(value ?? {}).some((part) => namesRevision(part, revision));
  const word = shortRevision(revision);
  if (typeof value !== 'string' || typeof word !== 'string') return value === word;
  const pieces = word ? value.split(word) : [];
  const isWhole = (following: string, index: number): boolean =>
    !/([a-z\d]|\d\.)$/i.test(pieces[index]?.slice(-3).replace(/v$/, '') ?? '') && !/^([a-z\d]|\.\d)/i.test(following);
  return pieces.slice(1).some(isWhole);
}

export function hasMark(live: KubeObject, mark: Mark | undefined): boolean {
  return canonicalJson(markOf(live)) === canonicalJson(mark);
}

export function withMark(stamp: Stamp, mark: Mark | undefined): Stamp {
  if (!mark) return stamp;
  const annotations = { ...stamp.metadata.annotations, [ANNOTATION.gate]: canonicalJson(mark) };
  return { ...stamp, metadata: { ...stamp.metadata, annotations } };
}
