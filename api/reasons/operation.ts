export const OPERATION_REASONS = {
  WaitingForPredecessor: 'Normal',
  Pruning: 'Normal',
  Expiring: 'Normal',
  Expired: 'Normal',
  SecretMissing: 'Warning',
} as const;
