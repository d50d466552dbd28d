export const APP_REASONS = {} as const;
