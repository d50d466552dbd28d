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
  /** Digests of the revision that the object was last given work for, of its spec, and of what observedMatches compares. */
  revision: z.string(),
  spec: z.string(),
  compared: z.record(z.string(), z.string()),
  /** Only the generation tells the results apart, and this is the last one of the earlier revision. */
  after: z.string().optional(),
  /** The present revision is another, and gives the object nothing new to do. */
  isEarlier: z.boolean().optional(),
});
type Mark = z.output<typeof markSchema>;

/** With the UID, because an object that is restored from a backup counts from 1 again. */
export function generationOf({ metadata }: KubeObject): string {
  return `${metadata.uid}/${metadata.generation}`;
}

export function markOf({ metadata }: KubeObject): Mark | undefined {
  try {
    return markSchema.parse(JSON.parse(metadata.annotations?.[ANNOTATION.gate] ?? ''));
  } catch {
    return undefined;
  }
}

/** Undefined unless the step is a gate that waits for a result. */
export function nextMark(order: RenderedStep, stamp: Stamp, live: KubeObject | undefined): Mark | undefined {
  const { template, deployment, salts } = order;
  const { observedMatches = [], observedCompletion } = template.spec;
  const given = (path: string): unknown => {
    const found = attempt(() => withBudget(() => findAll(path, stamp)));
    return found instanceof Problem ? undefined : found[0];
  };
  const isReported = ({ input, output }: { input: string; output: string }): boolean =>
    given(input) === undefined || given(output) === undefined;
  const pairs = observedMatches.filter(isReported);
  if (!deployment || (!observedCompletion && pairs.length === 0)) return undefined;

  const values = pairs.map(({ input, output }) => [input, given(input) ?? given(output) ?? null] as const);
  const { metadata, status, ...content } = stamp;
  const mark = {
    revision: saltedDigest(deployment.values, deployment.salt ? [deployment.salt] : []),
    spec: saltedDigest(content, salts),
    compared: Object.fromEntries(values.map(([path, value]) => [path, saltedDigest(value, salts)])),
  };
  const past = live && markOf(live);
  const asksAnew = Object.entries(mark.compared).some(([path, value]) => (past?.compared[path] ?? value) !== value);
  if (!past || asksAnew || values.some(([, value]) => value === deployment.values.revision)) return mark;
  if (past.revision === mark.revision) return { ...mark, after: past.after };
  if (past.spec !== mark.spec) return { ...mark, after: generationOf(live) };
  return { ...past, compared: mark.compared, isEarlier: true };
}

export function hasMark(live: KubeObject, mark: Mark | undefined): boolean {
  return canonicalJson(markOf(live)) === canonicalJson(mark);
}

export function withMark(stamp: Stamp, mark: Mark | undefined): Stamp {
  if (!mark) return stamp;
  const annotations = { ...stamp.metadata.annotations, [ANNOTATION.gate]: canonicalJson(mark) };
  return { ...stamp, metadata: { ...stamp.metadata, annotations } };
}
