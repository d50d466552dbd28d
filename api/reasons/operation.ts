export const OPERATION_REASONS = {
  WaitingForPredecessor: 'Normal',
  Pruning: 'Normal',
  Expiring: 'Normal',
  Expired: 'Normal',
  NamespaceTerminating: 'Warning',
  SecretMissing: 'Warning',
} as const;
