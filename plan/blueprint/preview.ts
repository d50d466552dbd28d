import type { Blueprint } from '../../api/blueprint.js';
import { contentName } from '../../api/names.js';
import type { Planned } from '../preview.js';
import { attempt, Problem } from '../problem.js';
import { checkRecipe, recipeOf } from './recipe.js';

export function previewBlueprint(object: Blueprint): Planned[] {
  const { kind, metadata, spec, status = {} } = object;
  const [recipe, number = 0] = [recipeOf(object), status.latestRevision];
  const problem = attempt(() => checkRecipe(recipe));
  if (problem instanceof Problem) return [{ object, action: 'stall', what: '-', why: problem.message }];
  if (status.revisions?.at(-1)?.name === contentName({ kind, name: metadata.name }, { number, recipe }))
    return [{ object, action: 'reuse', what: `revision ${number}`, why: 'its recipe is the same' }];
  const { environments = 0 } = status;
  const consequence =
    spec.rollout?.strategy === 'Progressive'
      ? `Of its ${environments} environments, those that name no revision move to it, ${spec.rollout.maxParallel} at a time`
      : `Its ${environments} environments stay where they are`;
  const why = number === 0 ? 'it is new' : `its recipe has changed. ${consequence}`;
  return [{ object, action: 'run', order: 1, what: `revision ${number + 1}`, why }];
}
