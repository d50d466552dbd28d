// The object that a Runnable's selector finds. The watcher and the activities choose it in the same way.
import { digest } from '../../api/digest.js';
import { selectorOf } from '../../api/names.js';
import type { KubeObject } from '../../api/objects.js';
import type { Runnable, Selection } from '../../api/runnable.js';
import { excerpt } from '../../api/text.js';
import type { Source } from '../object-reader.js';
import { attempt, listSome, Problem } from '../problem.js';
import type { StampingInput } from '../stamping/input.js';
import { expand } from '../stamping/tags.js';
import { runTemplateName, withSelected } from './route.js';

/** Any other character would change the meaning of the query, or have it refused. */
const LABEL = /^[\w./-]+=[\w.-]*$/;

/** Gives the kind to search. Throws a Problem if the selector cannot be sent. */
export function checkSelector({ resource, matchingLabels }: NonNullable<Runnable['spec']['selector']>): {
  apiVersion: string;
  kind: string;
} {
  const { apiVersion, kind } = resource;
  if (!apiVersion || !kind) throw new Problem('its resource needs an apiVersion and a kind');
  const bad = Object.entries(matchingLabels)
    .map(([key, value]) => `${key}=${value}`)
    .find((label) => !LABEL.test(label));
  if (bad) throw new Problem(`${excerpt(bad)} is not a valid label`);
  return { apiVersion, kind };
}

export function selectionSource({ metadata, spec }: Runnable, resource: Selection['resource']): Source {
  const namespace = resource.scope === 'Cluster' ? undefined : metadata.namespace;
  return { resource, namespace, labelSelector: selectorOf(spec.selector?.matchingLabels ?? {}) || undefined };
}

/** `seen` changes only with what the template makes of the object, so that a busy one wakes nothing. */
export function selectAmong(
  runnable: Runnable,
  stamping: StampingInput,
  matches: KubeObject[],
): { seen: string; selected?: KubeObject; problem?: Problem } {
  const [selected] = matches;
  if (!selected || matches.length > 1) {
    const problem = new Problem(describeMatches(runnable, matches));
    return { seen: digest(problem.message), problem };
  }
  const { template } = stamping.template(runTemplateName(runnable))?.spec ?? {};
  const run = attempt(() => expand(template, withSelected(stamping, selected).context.values));
  // The UID keeps the digest from being a way to guess a Secret's values.
  return { seen: digest([selected.metadata.uid, run instanceof Problem ? run.message : run]), selected };
}

function describeMatches({ spec: { selector } }: Runnable, matches: KubeObject[]): string {
  const wanted = excerpt(
    `${selector?.resource.kind} with the labels {${selectorOf(selector?.matchingLabels ?? {})}}`,
    1000,
  );
  const names = listSome(matches.map(({ metadata }) => metadata.name).sort());
  return names ? `there must be only one ${wanted}, and there are ${names}` : `there is no ${wanted}`;
}
