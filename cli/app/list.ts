import { type App, APP_LABEL, apps } from '../../api/app.js';
import { requireServed } from '../../apps/store.js';
import { summaryOf } from '../../plan/kinds.js';
import { isNotFound } from '../../platform/kube/errors.js';
import { connect } from '../objects/connect.js';
import type { ClusterFlags, OutputFlags } from '../objects/options.js';
import { COLOURS } from '../objects/progress.js';
import { type Cell, printAs, table, warn } from '../objects/terminal.js';

export interface ListFlags extends ClusterFlags, OutputFlags {
  allNamespaces?: boolean;
}

export async function list(flags: ListFlags): Promise<void> {
  const { kube, namespace } = connect(flags);
  const items = await kube.list(apps, flags.allNamespaces ? {} : { namespace }).catch(async (error: unknown) => {
    if (isNotFound(error)) await requireServed(kube);
    throw error;
  });
  if (flags.output) return printAs(flags.output, { apiVersion: 'v1', kind: 'List', items });
  if (items.length === 0) return warn(`There are no Apps${flags.allNamespaces ? '' : ` in namespace ${namespace}`}.`);
  const rows = [['NAMESPACE', 'NAME', 'EDITION', 'PACKAGE', 'PHASE', 'LINKS', 'MESSAGE'], ...items.map(rowOf)];
  console.log(table(rows.map((row) => row.slice(flags.allNamespaces ? 0 : 1))));
}

function rowOf(app: App): Cell[] {
  const { metadata, status } = app;
  const { state, phase, message = '' } = summaryOf(app);
  // The App's own provisioner runs last.
  const pin = status?.packages?.at(-1);
  const links = status?.links?.map(({ namespace, name }) =>
    namespace === metadata.namespace ? name : `${namespace}/${name}`,
  );
  return [
    metadata.namespace ?? '',
    metadata.name,
    metadata.labels?.[APP_LABEL.edition] ?? 'latest',
    pin ? `${pin.name}@${pin.version}` : '-',
    { text: phase, colour: COLOURS[state] },
    links?.join(',') || '-',
    message,
  ];
}
