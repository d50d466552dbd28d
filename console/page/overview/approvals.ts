import { html, nothing } from 'lit';
import type { Row } from '../../contract.js';
import { to } from '../common/addresses.js';
import { card, count } from '../common/parts.js';
import type { Content } from '../common/view.js';

const LISTED = 8;

/** An Operation is left out, since its applications are listed. */
export function approvals(rows: Row[]): Content {
  const waiting = rows.filter(({ kind, reason }) => kind === 'AppDeployment' && reason === 'AwaitingApproval');
  if (waiting.length === 0) return nothing;
  const line = (row: Row): Content =>
    html`<li>
      <span class="grow">
        <a href=${to.object(row)}>${row.owner ? `${row.owner.name}/` : ''}${row.alias ?? row.name}</a>
        <small>${row.namespace}</small>
        <p class="soft">${row.planSummary}</p>
      </span>
    </li>`;
  const all = html`<small
    >${count(waiting.length, 'plan')}${waiting.length > LISTED ? '. Search for "approval" to see all' : ''}</small
  >`;
  return html`<div class="approvals">
    ${card(
      'Awaiting approval',
      html`<ul class="list">
        ${waiting.slice(0, LISTED).map(line)}
      </ul>`,
      all,
    )}
  </div>`;
}
