export const SUPPLY_CHAIN_SCHEDULES = {};
