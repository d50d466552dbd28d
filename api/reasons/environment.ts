export const ENVIRONMENT_REASONS = {
  Offered: 'Normal',
  WaitingForBlueprint: 'Normal',
  WaitingForEnvironments: 'Normal',
  BlueprintNotFound: 'Warning',
  OrderRefused: 'Warning',
  InvalidParameters: 'Warning',
  EnvironmentLost: 'Warning',
  RolloutHalted: 'Warning',
  Filling: 'Normal',
  Filled: 'Normal',
  MemberFailed: 'Warning',
} as const;
