export const SUPPLY_CHAIN_ROWS = {};
