export const SUPPLY_CHAIN_REASONS = {} as const;
