// The settings of the outside world. This file imports nothing, so that `--help` can use it and stay quick.

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'silent'] as const;

export interface LogSettings {
  logLevel: (typeof LOG_LEVELS)[number];
}

export interface TemporalSettings {
  temporalAddress: string;
  temporalNamespace: string;
}

export const TEMPORAL_DEFAULTS: TemporalSettings = { temporalAddress: 'localhost:7233', temporalNamespace: 'default' };
