export const OPERATION_DRIVERS = {};
