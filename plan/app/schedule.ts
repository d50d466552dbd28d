export const APP_SCHEDULES = {};
