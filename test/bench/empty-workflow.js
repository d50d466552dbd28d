// The least that Temporal can run, for the floor of the supply chain's row.
export async function empty() {}
