// A mutable gate has one object for all revisions. A mark on it, which is written together with its spec so that no crash
// can part the two, says what tells this revision's result from an earlier one's.
import { z } from 'zod';
import { canonicalJson } from '../../api/digest.js';
import { ANNOTATION } from '../../api/labels.js';
import type { KubeObject } from '../../api/objects.js';
import { attempt, Problem } from '../problem.js';
import { withBudget } from './budget.js';
import { findAll } from './path.js';
import { type RenderedStep, saltedDigest, type Stamp } from './stamp.js';

const markSchema = z.object({
  /** Digests of the present revision, and of the spec that was rendered for it. */
  revision: z.string(),
  spec: z.string(),
  /** Which results belong to this revision: any that meets the rule, those of the present generation, or none. */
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
  const { results = 'any', earlierGeneration } = markOf(object) ?? {};
  return earlierGeneration === generationOf(object) ? 'none' : results;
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
  const { metadata, status, ...content } = stamp;
  const now = {
    revision: saltedDigest(revision, deployment.salt ? [deployment.salt] : []),
    spec: saltedDigest(content, salts),
  };
  const past = live && markOf(live);
  // An object that Windlass has stamped before, and that has lost its mark, could be at any revision.
  const isNew = !live || !(past ?? before?.applied);
  if (isNew || namesRevision(compared, revision)) return { ...now, results: 'any' };
  if (past?.revision === now.revision && past.results !== 'none') return { ...past, ...now };
  const { apiVersion, kind, ...spec } = content;
  if (namesRevision(spec, revision)) return { ...now, results: 'current' };
  if (past && past.spec !== now.spec) return { ...now, results: 'current', earlierGeneration: generationOf(live) };
  return { ...now, results: 'none' };
}

function valueIn(stamp: Stamp, path: string): unknown {
  const found = attempt(() => withBudget(() => findAll(path, stamp)));
  return found instanceof Problem ? undefined : found[0];
}

/** As a whole word. Of a revision such as Flux's `main@sha1:6f3a`, the last part is enough, which is what its URL has. */
function namesRevision(value: unknown, revision: unknown): boolean {
  if (typeof value === 'object') return Object.values(value ?? {}).some((part) => namesRevision(part, revision));
  if (typeof value !== 'string' || typeof revision !== 'string') return value === revision;
  const word = revision.split(/[/:]/).at(-1);
  const pieces = word ? value.split(word) : [];
  const isWhole = (following: string, index: number): boolean =>
    !/([a-z\d]|\d\.)$/i.test(pieces[index]?.slice(-2) ?? '') && !/^([a-z\d]|\.\d)/i.test(following);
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
