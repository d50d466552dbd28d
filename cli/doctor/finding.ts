export interface Finding {
  check: string;
  /** `skipped` follows from another check's failure. A warning does not stop Windlass from working. */
  result: 'ok' | 'warning' | 'failed' | 'skipped';
  message: string;
  remedy?: string;
}

export type CheckResult = Omit<Finding, 'check'>;

export const ok = (message: string): CheckResult => ({ result: 'ok', message });
export const warning = (message: string, remedy: string): CheckResult => ({ result: 'warning', message, remedy });
export const failed = (message: string, remedy: string): CheckResult => ({ result: 'failed', message, remedy });
