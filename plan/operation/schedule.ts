export const OPERATION_SCHEDULES = {};
