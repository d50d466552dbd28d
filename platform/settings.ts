// The settings of the outside world. This file loads nothing, so that `--help` can use it and stay quick.

import type { TemporalSecurity } from './temporal-security.js';

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'silent'] as const;

export interface LogSettings {
  logLevel: (typeof LOG_LEVELS)[number];
}

export interface TemporalSettings {
  temporalAddress: string;
  temporalNamespace: string;
  temporalSecurity?: TemporalSecurity;
}

export const TEMPORAL_DEFAULTS: TemporalSettings = { temporalAddress: 'localhost:7233', temporalNamespace: 'default' };
