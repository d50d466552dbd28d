export const SYSTEM_REASONS = {} as const;
