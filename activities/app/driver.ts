export const APP_DRIVERS = {};
