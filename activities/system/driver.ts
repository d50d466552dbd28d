export const SYSTEM_DRIVERS = {};
