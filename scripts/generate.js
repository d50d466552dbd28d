// Writes what in deploy/ and docs/ follows from the definitions in api/. With --check, fails if it is not current.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { stringify } from 'yaml';
import { FAMILY_NAMES } from '../dist/api/families.js';
import { SYSTEM_LABEL } from '../dist/api/gateway.js';
import { DEFINITIONS, kindsOf } from '../dist/api/kinds.js';
import { crdFor, crdName } from '../dist/api/manifests/crds.js';
import { GUARDED_KINDS, guardFor } from '../dist/api/manifests/namespace-guard.js';
import { optionalAuthorPolicy, policiesFor } from '../dist/api/manifests/policies.js';
import { rightsByProcess, userRights } from '../dist/api/manifests/process-rights.js';
import { BINDING_RIGHTS, leaseRules, rbacFor, rolesFor, WATCHER_LEASE } from '../dist/api/manifests/rbac.js';
import { SEARCH_ATTRIBUTE } from '../dist/api/workflows.js';
import { VALUES_SCHEMA } from './chart-values.js';
import { fieldTables } from './field-tables.js';
import { ROOT } from './stamps.js';

const read = (file) => readFileSync(join(ROOT, file), 'utf8');
const objectsOf = (manifests) => manifests.map(({ object }) => object);

function yaml(...documents) {
  const texts = documents.map((document) => stringify(document, { aliasDuplicateObjects: false, lineWidth: 120 }));
  return `# Generated from api/ by \`npm run generate\`.\n${texts.join('---\n')}`;
}

function plainManifests() {
  return {
    ...Object.fromEntries(DEFINITIONS.map((kind) => [`deploy/crds/${crdName(kind)}.yaml`, yaml(crdFor(kind).object)])),
    'deploy/policies.yaml': yaml(...objectsOf(DEFINITIONS.flatMap(policiesFor))),
    // In a folder of its own, so that `kubectl apply -f deploy` does not switch it on.
    'deploy/optional/check-authors.yaml': yaml(...objectsOf(DEFINITIONS.flatMap(optionalAuthorPolicy))),
    'deploy/namespace-guard.yaml': yaml(...objectsOf(GUARDED_KINDS.flatMap(guardFor))),
    'deploy/roles.yaml': yaml(...objectsOf(rolesFor(DEFINITIONS))),
    'deploy/rbac.yaml': yaml(...objectsOf(rbacFor(DEFINITIONS))),
  };
}

/** Data for the chart's templates. `kept` outlasts the release. */
function familyData(family) {
  const kinds = kindsOf(family);
  return {
    kept: objectsOf([...kinds.map(crdFor), ...kinds.flatMap(policiesFor), ...rolesFor(kinds)]),
    guard: objectsOf(GUARDED_KINDS.filter((kind) => kinds.includes(kind)).flatMap(guardFor)),
    ...(family === 'supplyChains' && { authors: objectsOf(kinds.flatMap(optionalAuthorPolicy)) }),
    rights: rightsByProcess(family),
    users: userRights(family),
  };
}

async function chart() {
  const { version, description } = JSON.parse(read('package.json'));
  const about = { apiVersion: 'v2', name: 'windlass', description, version, appVersion: version };
  const common = {
    binding: BINDING_RIGHTS,
    election: leaseRules(WATCHER_LEASE),
    componentLabel: SYSTEM_LABEL.component,
    searchAttributes: Object.values(SEARCH_ATTRIBUTE),
  };
  const style = { ...(await resolveConfig(join(ROOT, 'package.json'))), parser: 'json' };
  return {
    'deploy/chart/Chart.yaml': yaml({ ...about, kubeVersion: '>=1.30.0-0' }),
    'deploy/chart/values.schema.json': await format(JSON.stringify(VALUES_SCHEMA), style),
    'deploy/chart/generated/common.yaml': yaml(common),
    ...Object.fromEntries(FAMILY_NAMES.map((name) => [`deploy/chart/generated/${name}.yaml`, yaml(familyData(name))])),
  };
}

/** A patch of the ConfigMap argocd-cm, which wants the script once for each kind. */
function argoCd() {
  const script = read('deploy/argocd/health.lua');
  const checks = DEFINITIONS.filter(({ status }) => status).map(({ group, kind }) => [
    `resource.customizations.health.${group}_${kind}`,
    script,
  ]);
  return { 'deploy/argocd/argocd-cm.patch.yaml': yaml({ data: Object.fromEntries(checks) }) };
}

async function manual() {
  return { 'docs/fields.md': await format(fieldTables(FAMILY_NAMES.flatMap(kindsOf)), { parser: 'markdown' }) };
}

const files = { ...plainManifests(), ...(await chart()), ...argoCd(), ...(await manual()) };
for (const [file, text] of Object.entries(files)) {
  const path = join(ROOT, file);
  if (!process.argv.includes('--check')) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } else if (!existsSync(path) || read(file) !== text) {
    console.error(`${file} is out of date. Run \`npm run generate\`.`);
    process.exitCode = 1;
  }
}
