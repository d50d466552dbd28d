import { createHash } from 'node:crypto';

/** Random numbers that follow from the seed alone, on any machine and any version of Node.js. */
export class Dice {
  #draws = 0;

  constructor(private readonly seed: string) {}

  /** A whole number from 0 up to, and not including, `limit`. */
  below(limit: number): number {
    return createHash('sha256').update(`${this.seed}/${this.#draws++}`).digest().readUInt32BE() % limit;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  /** Undefined if there is no choice. */
  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length || 1)];
  }

  /** A key of the table, with a chance in proportion to its weight. */
  weighted<K extends string>(table: Record<K, { weight: number }>): K {
    return this.pick((Object.keys(table) as K[]).flatMap((key) => Array<K>(table[key].weight).fill(key)));
  }
}
