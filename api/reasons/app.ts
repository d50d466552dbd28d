export const APP_REASONS = {
  Installing: 'Normal',
  Configuring: 'Normal',
  Running: 'Normal',
  Unmanaged: 'Normal',
  WaitingForLink: 'Normal',
  PodsNotReady: 'Warning',
  WaitingForSecret: 'Warning',
  ProvisionerWarning: 'Warning',
  PackageForbidden: 'Warning',
  PackageNotFound: 'Warning',
  PackageInvalid: 'Warning',
  RegistryUnavailable: 'Warning',
  ValidationFailed: 'Warning',
  InstallFailed: 'Warning',
  UpdateFailed: 'Warning',
  RefreshFailed: 'Warning',
  RolloutStuck: 'Warning',
  LinkBroken: 'Warning',
  StillLinked: 'Warning',
} as const;

/** The reasons of an App whose spec is in effect, and whose links or pods keep it from being Ready. A retry runs nothing. */
export function isHealthReason(reason: string | undefined): boolean {
  return reason === 'LinkBroken' || reason === 'RolloutStuck' || reason === 'PodsNotReady';
}
