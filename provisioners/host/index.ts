// Finds packages and runs them. It knows nothing of the cluster: whoever calls it serves a package's requests.
export { Refusal } from '../../sdk/provisioner/refusal.js';
export { randomSecret, withoutUnset } from '../../sdk/provisioner/invoke.js';
export type * from '../../sdk/provisioner/types.js';
export { PackageError, ProvisionerError } from './errors.js';
export { obtainPackage, type Package, type Wanted } from './packages.js';
export type { Inquired, Manager, Task } from './protocol.js';
export { runInPool } from './pool.js';
export { type RunOptions, runPackage } from './run.js';
