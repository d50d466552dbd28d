export const SYSTEM_SCHEDULES = {};
