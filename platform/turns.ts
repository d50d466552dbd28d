const WIDTH = 8;

/** Like Promise.all over `items`, a few at a time. After a failure it starts no more, and throws once none is running. */
export async function mapInTurns<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const failures: unknown[] = [];
  const queue = items.entries();
  const lane = async (): Promise<void> => {
    for (const [index, item] of queue) if (failures.length === 0) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: WIDTH }, () => lane().catch((error: unknown) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
  return results;
}
