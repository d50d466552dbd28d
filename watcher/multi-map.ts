/** An index from a key to a set of values. */
export class MultiMap<V> {
  readonly #sets = new Map<string, Set<V>>();

  get(key: string): V[] {
    return [...(this.#sets.get(key) ?? [])];
  }

  add(key: string, value: V): void {
    this.#sets.set(key, (this.#sets.get(key) ?? new Set<V>()).add(value));
  }

  delete(key: string, value: V): void {
    const set = this.#sets.get(key);
    set?.delete(value);
    if (set?.size === 0) this.#sets.delete(key);
  }
}
