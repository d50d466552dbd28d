const MOST_ANSWERS = 500;

/** Shares an answer among those who ask within a short time. A failure, or undefined, is not kept. */
export class Recent<V> {
  readonly #answers = new Map<string, Promise<V>>();

  constructor(private readonly lifetimeMs: number) {}

  get(key: string, ask: () => Promise<V>): Promise<V> {
    const known = this.#answers.get(key);
    if (known) return known;
    const answer = ask();
    if (this.#answers.size >= MOST_ANSWERS) return answer;
    const forget = (): boolean => this.#answers.delete(key);
    this.#answers.set(key, answer);
    answer.then((value) => (value === undefined ? forget() : setTimeout(forget, this.lifetimeMs).unref()), forget);
    return answer;
  }
}
