export const OPERATION_SCENARIOS = {};
