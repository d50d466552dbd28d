import { html, nothing } from 'lit';
import { cluster } from '../common/cluster.js';
import { notice } from '../common/parts.js';
import type { Content } from '../common/view.js';

const listed = (kinds: string[]): string =>
  kinds.length > 4 ? `${kinds.slice(0, 3).join(', ')} and ${kinds.length - 3} more kinds` : kinds.join(', ');

/** What a list leaves out, of all kinds or of one. */
export function gaps(only?: string): Content {
  const { health, session } = cluster;
  if (!health) return nothing;
  const [forbidden = [], confined = [], absent = []] = [health.forbidden, health.confined, health.notInstalled].map(
    (kinds) => kinds.filter((kind) => !only || kind === only),
  );
  const rights = [
    confined.length > 0 && `You see ${listed(confined)} only in namespace ${session?.namespace}.`,
    forbidden.length > 0 && `You may not list and watch ${listed(forbidden)}.`,
  ].filter(Boolean);
  const install = html`This cluster lacks ${listed(absent)}. Run <code>windlass install</code>.`;
  return [
    rights.length > 0 ? notice('info', 'Your rights limit this list.', rights.join(' ')) : nothing,
    absent.length > 0 ? notice('warning', 'Not installed.', install) : nothing,
  ];
}
