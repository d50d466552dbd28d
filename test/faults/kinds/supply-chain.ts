export const SUPPLY_CHAIN_SCENARIOS = {};
