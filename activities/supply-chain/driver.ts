export const SUPPLY_CHAIN_DRIVERS = {};
