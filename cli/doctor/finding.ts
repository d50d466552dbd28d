export interface Finding {
  check: string;
  /** `skipped` follows from another check's failure. A warning does not stop Windlass from working. */
  result: 'ok' | 'warning' | 'failed' | 'skipped';
  message: string;
  remedy?: string;
}

export type Verdict = Omit<Finding, 'check'>;

export const ok = (message: string): Verdict => ({ result: 'ok', message });
export const warning = (message: string, remedy: string): Verdict => ({ result: 'warning', message, remedy });
export const failed = (message: string, remedy: string): Verdict => ({ result: 'failed', message, remedy });
