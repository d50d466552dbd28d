export const SYSTEM_KINDS = {};

export const SYSTEM_DATA_KINDS = {};
