export const SYSTEM_SCENARIOS = {};
