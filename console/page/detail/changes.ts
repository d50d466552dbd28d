// The plans that await approval, and the history with its rollback.
import { html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { Approval, Detail, Difference, RollbackPreview, State } from '../../contract.js';
import { get, objectPath, send } from '../common/api.js';
import { confirmed } from '../common/confirm.js';
import { icon } from '../common/icons.js';
import { age, badge, card, sentence, warnings } from '../common/parts.js';
import type { Content } from '../common/view.js';
import './log.js';
import { permitted } from './panels.js';

/** Carries out what the user has asked for, and then reads the page's object again. */
export type Act = (work: () => Promise<unknown>) => Promise<void>;

const OUTCOMES: Record<string, State> = { Succeeded: 'ready', Failed: 'failed', Superseded: 'idle' };

function differenceList(all: Difference[]): Content {
  const side = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value, undefined, 2));
  return html`<ul class="differences" tabindex="0" aria-label="Changes to the spec">
    ${all.map(
      ({ path, before, after }) =>
        html`<li>
          <code>${path}</code>
          ${before === undefined ? nothing : html`<del class="failed"><pre>${side(before)}</pre></del>`}
          ${after === undefined ? nothing : html`<ins class="ready"><pre>${side(after)}</pre></ins>`}
        </li>`,
    )}
  </ul>`;
}

export function approvalPanels({ approvals }: Detail, act: Act): Content {
  // Keyed by the plan, so that a new one never shows the log of the one before it.
  return permitted(
    approvals,
    (all) =>
      html`${repeat(
        all,
        ({ id }) => id,
        (one) => approvalPanel(one, act),
      )}`,
  );
}

function approvalPanel(approval: Approval, act: Act): Content {
  const { id, ref, application, summary, since, hasLog, differences, cause, mayApprove } = approval;
  const approve = async (): Promise<void> => {
    const consequence = `${sentence(summary ?? 'There is no summary of what it changes')} The provision starts at once.`;
    if (await confirmed(`Approve the plan ${id}?`, consequence, 'Approve'))
      await send(objectPath(ref, 'approve'), { plan: id });
  };
  const unchanged = differences ? 'The spec has not changed.' : 'There is no earlier spec to compare it with.';
  return html`<section class="card approval waiting">
    <header>
      <h2>${icon('waiting')} ${application ? `${application} awaits approval` : 'Awaiting approval'}</h2>
      <small>Plan <code>${id}</code>, ${age(since)}</small>
    </header>
    <div class="body">
      <div>
        <h3>The plan</h3>
        <p class="prose">${summary ?? 'There is no summary of what it changes.'}</p>
        ${hasLog ? html`<wl-log quiet .ref=${ref}></wl-log>` : nothing}
      </div>
      <div>
        <h3>The change to the spec</h3>
        ${cause ? html`<p class="prose">It runs because ${cause}.</p>` : nothing}
        ${differences?.length ? differenceList(differences) : html`<p class="prose soft">${unchanged}</p>`}
      </div>
    </div>
    <footer>
      <small
        >${mayApprove ? 'The approval is recorded under your name.' : 'You do not have the right to approve this.'}</small
      >
      <button class="button primary" ?disabled=${!mayApprove} @click=${() => act(approve)}>
        ${icon('check')}Approve
      </button>
    </footer>
  </section>`;
}

export function historyPanel({ row, history, mayChange }: Detail, act: Act): Content {
  if (history.value?.length === 0) return nothing;
  const rollBack = async (to: number): Promise<void> => {
    const path = objectPath(row, 'rollback', String(to));
    const { generation, differences, warnings: dangers } = await get<RollbackPreview>(path);
    const details: Content = [warnings(dangers), differenceList(differences)];
    if (
      await confirmed(`Roll back to revision ${to}?`, 'Its spec is applied as an ordinary edit.', 'Roll back', details)
    )
      await send(path, { uid: row.uid, generation });
  };
  const list = permitted(
    history,
    (entries) =>
      html`<ol class="list changes">
        ${entries.map(({ number, time, outcome = 'Under way', approvedBy, description, message, canRollBack }) => {
          const button = html`<button
            class="button small"
            aria-label="Roll back to revision ${number}"
            ?disabled=${!mayChange}
            @click=${() => act(() => rollBack(number))}
          >
            Roll back
          </button>`;
          return html`<li>
            <b>${number}</b>
            <div class="grow">
              <p>${description}</p>
              ${message ? html`<p class="soft">${message}</p>` : nothing}
              <small>${age(time)}${approvedBy ? `, approved by ${approvedBy.join(', ')}` : ''}</small>
            </div>
            ${canRollBack && !row.deleting ? button : nothing}
            ${badge({ state: OUTCOMES[outcome] ?? 'working', phase: outcome })}
          </li>`;
        })}
      </ol>`,
  );
  return card('History', list);
}
