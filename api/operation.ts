export const OPERATION_KINDS = {};
