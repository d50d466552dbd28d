// Writes the manifests in deploy/ from the definitions in api/. With --check, fails if they are not current.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { DEFINITIONS } from '../dist/api/kinds.js';
import { crdFor, crdName } from '../dist/api/manifests/crds.js';
import { policiesFor } from '../dist/api/manifests/policies.js';
import { rbacFor, rolesFor } from '../dist/api/manifests/rbac.js';
import { ROOT } from './stamps.js';

const files = [
  ...DEFINITIONS.map((kind) => [`deploy/crds/${crdName(kind)}.yaml`, [crdFor(kind)]]),
  ['deploy/policies.yaml', DEFINITIONS.flatMap(policiesFor)],
  ['deploy/roles.yaml', rolesFor(DEFINITIONS)],
  ['deploy/rbac.yaml', rbacFor(DEFINITIONS)],
];

for (const [file, manifests] of files) {
  const documents = manifests.map(({ object }) => stringify(object, { aliasDuplicateObjects: false, lineWidth: 120 }));
  const text = `# Generated from api/ by \`npm run generate\`.\n${documents.join('---\n')}`;
  const path = join(ROOT, file);
  if (!process.argv.includes('--check')) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`${file} is out of date. Run \`npm run generate\`.`);
    process.exitCode = 1;
  }
}
