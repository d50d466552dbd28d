import { createHash } from 'node:crypto';

/** Fixed by default, so that a commit meets the same faults on any day. */
export const SEED = process.env.FAULTS_SEED ?? '2026-12-29';

/** Above 1 this is the long run: random scenarios repeat this often, and the costlier variants are added. */
export const ROUNDS = Number(process.env.FAULTS_ROUNDS ?? 1);
if (!Number.isInteger(ROUNDS) || ROUNDS < 1) throw new Error('FAULTS_ROUNDS must be a whole number from 1 up');

export const LONG = ROUNDS > 1;
export const EACH_ROUND = Array.from({ length: ROUNDS }, (_, index) => index + 1);

/** Each purpose has its own stream, so a test draws the same numbers whether it runs alone or with the rest. */
export class Dice {
  #draws = 0;

  constructor(private readonly purpose: string) {}

  /** A whole number from 0 up to, and not including, `limit`. */
  below(limit: number) {
    return createHash('sha256').update(`${SEED}/${this.purpose}/${this.#draws++}`).digest().readUInt32BE() % limit;
  }

  pick<T>(choices: T[]) {
    return choices[this.below(choices.length)];
  }

  shuffle<T>(items: T[]) {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }
}

/** A shuffle in which each item's name alone decides its rank, so one item more or fewer leaves the others in order. */
export function drawnByName<T>(purpose: string, items: T[], nameOf: (item: T) => string) {
  const rank = (item: T) => new Dice(`${purpose}/${nameOf(item)}`).below(2 ** 32);
  return items.toSorted((a, b) => rank(a) - rank(b));
}
