export const APP_KINDS = {};
