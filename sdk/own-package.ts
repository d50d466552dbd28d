// Where Windlass itself is. Found by its name, since a module is one folder deeper when built than in the source.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

export const PACKAGE_JSON = require.resolve('windlass/package.json');
export const PACKAGE_ROOT = dirname(PACKAGE_JSON);
export const DIST = join(PACKAGE_ROOT, 'dist');
export const EXAMPLES = join(PACKAGE_ROOT, 'examples');

export const WINDLASS_VERSION = (require(PACKAGE_JSON) as { version: string }).version;
