export interface HostSettings {
  /** Packages that may run besides the bundled ones: `name`, `name@range`, `@scope/*` or `*`. */
  allowProvisioner?: string[];
  provisionerRegistry?: string;
  /** An .npmrc with tokens, the registries of scopes, and certificate authorities. */
  provisionerNpmrc?: string;
  provisionerCache?: string;
  /** In MiB, for each process. */
  provisionerMemory?: number;
  /** Local packages, found by the name in their package.json. They are allowed, and come before all others. */
  provisionerFolders?: string[];
}

export const DEFAULT_MEMORY_MIB = 512;
