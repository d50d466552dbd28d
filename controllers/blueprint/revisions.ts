// A Blueprint's numbered revisions. Each is a ControllerRevision whose name is a digest of its content.
import { type Blueprint, blueprints, type Recipe } from '../../api/blueprint.js';
import { contentName, ownerSelector } from '../../api/names.js';
import { controllerRevisions } from '../../api/objects.js';
import { checkRecipe, recipeOf } from '../../plan/blueprint/recipe.js';
import { contentOf } from '../../plan/revisions.js';
import type { Kube } from '../../platform/kube/client.js';
import type { Owner } from '../owner.js';
import { saveRevision } from '../revisions.js';

interface Revision {
  number: number;
  recipe: Recipe;
}

export async function loadRecipe(
  kube: Kube,
  { metadata, status }: Blueprint,
  number: number | undefined,
): Promise<Recipe | undefined> {
  const name = status?.revisions?.find((revision) => revision.number === number)?.name;
  const stored = name ? await kube.get(controllerRevisions, { namespace: metadata.namespace, name }) : undefined;
  return contentOf<Revision>({ kind: blueprints.kind, name: metadata.name }, stored)?.recipe;
}

/** Adds a revision if the recipe has changed. Throws a Problem if it is not valid, and the earlier ones then stay on offer. */
export async function recordRevision(owner: Owner<Blueprint>): Promise<void> {
  const { object, status, ref } = owner;
  status.revisions ??= await findRestored(owner);
  const { number = 0, name } = status.revisions.at(-1) ?? {};
  const recipe = recipeOf(object);
  status.latestRevision = number || undefined;
  if (name === contentName(ref, { number, recipe })) return;
  checkRecipe(recipe);
  status.latestRevision = number + 1;
  status.revisions.push({
    number: number + 1,
    name: await saveRevision(owner, { number: number + 1, recipe }),
    environments: 0,
  });
}

/** A backup has the revisions that environments are on, but not the status that lists them. */
async function findRestored({
  kube,
  ref,
  home,
}: Owner<Blueprint>): Promise<NonNullable<NonNullable<Blueprint['status']>['revisions']>> {
  const stored = await kube.list(controllerRevisions, { namespace: home, labelSelector: ownerSelector(ref) });
  const found = stored.flatMap((revision) => {
    const number = contentOf<Revision>(ref, revision)?.number;
    return number ? [{ number, name: revision.metadata.name, environments: 0 }] : [];
  });
  return found.sort((a, b) => a.number - b.number);
}
