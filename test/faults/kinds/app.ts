export const APP_SCENARIOS = {};
