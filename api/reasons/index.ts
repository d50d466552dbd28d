import { APP_REASONS } from './app.js';
import { COMMON_REASONS } from './common.js';
import { OPERATION_REASONS } from './operation.js';
import { PROVIDER_REASONS } from './provider.js';
import { SUPPLY_CHAIN_REASONS } from './supply-chain.js';
import { SYSTEM_REASONS } from './system.js';

/** Every reason that a condition or an Event can give, and the type of its Event. */
export const REASONS = {
  ...APP_REASONS,
  ...COMMON_REASONS,
  ...OPERATION_REASONS,
  ...PROVIDER_REASONS,
  ...SUPPLY_CHAIN_REASONS,
  ...SYSTEM_REASONS,
} satisfies Record<string, 'Normal' | 'Warning'>;

export type Reason = keyof typeof REASONS;
