export const OPERATION_REASONS = {} as const;
