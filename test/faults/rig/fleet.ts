// Many objects with random dependencies, and how long they take to move again after a fault.
import { isReady } from '../../../api/conditions.js';
import { until } from '../../support/until.js';
import type { Dice } from './seed.js';
import type { Trial } from './trial.js';

const LAYERS = 5;

/** In random order, so that many a dependant comes before what it needs. */
export async function applyFleet(trial: Trial, dice: Dice, size: number) {
  const width = size / LAYERS;
  const fleet = Array.from({ length: size }, (_, index) => {
    const layer = Math.floor(index / width);
    const count = layer > 0 && trial.scenario.hasDependencies ? 1 + dice.below(3) : 0;
    const needs = Array.from({ length: count }, () => `n${dice.below(layer * width)}`);
    return { name: `n${index}`, needs: [...new Set(needs)] };
  });
  await Promise.all(dice.shuffle(fleet).map(({ name, needs }) => trial.apply(name, { needs })));
}

/** How many objects are Ready, or during deletion, gone. */
export async function countDone(trial: Trial, deleting: boolean) {
  const present = await trial.present();
  return deleting ? trial.needs.size - present.size : [...present.values()].filter(isReady).length;
}

/**
 * The time until the last of the objects that are free to move has been written to. One whose Job is running has to
 * see it finish first, so this errs on the long side. Undefined if no object had anything left to do.
 */
export async function timeToResume(trial: Trial) {
  const began = Date.now();
  const before = await trial.present();
  const isUp = (name) => before.has(name) && isReady(before.get(name));
  const isFree = (name, { metadata }) =>
    metadata.deletionTimestamp
      ? ![...before.keys()].some((other) => trial.needs.get(other).includes(name))
      : !isUp(name) && trial.needs.get(name).every(isUp);
  let stuck = [...before].filter(([name, object]) => isFree(name, object));
  if (stuck.length === 0) return undefined;
  await until(
    () => `these to move: ${JSON.stringify(stuck.map(([name, { status }]) => [name, status]))}`,
    async () => {
      const now = await trial.present();
      // A neighbour's claim changes the version too, and is no progress of this object.
      const own = (object) => JSON.stringify(object && { ...object.status, dependants: undefined });
      stuck = stuck.filter(([name, object]) => own(now.get(name)) === own(object));
      return stuck.length === 0;
    },
  );
  return Date.now() - began;
}
