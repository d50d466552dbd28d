/** A package cannot be had. Only `RegistryUnavailable` may pass by itself. */
export class PackageError extends Error {
  override readonly name = 'PackageError';

  constructor(
    readonly reason: 'PackageForbidden' | 'PackageNotFound' | 'PackageInvalid' | 'RegistryUnavailable',
    message: string,
  ) {
    super(message);
  }
}

/** A package threw, or its process came to a bad end. */
export class ProvisionerError extends Error {
  override readonly name = 'ProvisionerError';

  constructor(
    /** `refused` is a Refusal, and `unloadable` a package that cannot be imported. */
    readonly how: 'refused' | 'threw' | 'unloadable' | 'died',
    message: string,
  ) {
    super(message);
  }
}
