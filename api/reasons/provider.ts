export const PROVIDER_REASONS = {
  InitRunning: 'Normal',
  InitFailed: 'Warning',
  RollingOut: 'Normal',
  RolloutFailed: 'Warning',
  ProviderReady: 'Normal',
  ProviderNotReady: 'Warning',
  Uninstalling: 'Normal',
  Uninstalled: 'Normal',
  TakenOver: 'Warning',
  WrongNamespace: 'Warning',
} as const;
