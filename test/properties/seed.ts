/** Fixed, so that CI is repeatable. fast-check prints it with any counterexample. */
export const seeded = {
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 300),
};
