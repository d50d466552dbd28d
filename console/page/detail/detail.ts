import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Detail, Ref, Row, StepNode } from '../../contract.js';
import { to, webAddress } from '../common/addresses.js';
import { get, objectPath, send } from '../common/api.js';
import { confirmed } from '../common/confirm.js';
import { icon } from '../common/icons.js';
import { Mutation, Loader } from '../common/loader.js';
import { badge, card, crumbs, isAlsoSuspended, notice, outLink, pending, refusal, warnings } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import '../environments/panel.js';
import { type Act, approvalPanels, historyPanel } from './changes.js';
import './graph.js';
import './log.js';
import { neighboursOf } from './neighbours.js';
import { aboutPanel, failurePanel, history, objectsPanel, outputsPanel, permitted } from './panels.js';
import './versions.js';

const ACTIONS = {
  retry: 'Retry',
  restart: 'Restart the Job',
  rerun: 'Run again',
  suspend: 'Suspend',
  resume: 'Resume',
};

@customElement('wl-detail')
export class DetailView extends View {
  @property({ attribute: false }) accessor ref!: Ref;
  @state() private accessor showsLog = false;
  readonly #detail = new Loader(
    this,
    () => get<Detail>(objectPath(this.ref)),
    () => this.ref,
  );
  readonly #mutation = new Mutation(this);

  readonly #act: Act = (work) =>
    this.#mutation.run(async () => {
      await work();
      await this.#detail.refresh();
    });

  protected override render(): Content {
    const { value: detail, problem } = this.#detail;
    const { kind, namespace, name } = this.ref;
    const within = (field: string, value: string): [string, string] => [
      value,
      `${to.overview}?${field}=${encodeURIComponent(value)}`,
    ];
    const back = html`<a class="button" href=${to.overview}>Go to the overview</a>`;
    return html`
      ${crumbs(['Overview', to.overview], ...(namespace ? [within('namespace', namespace)] : []), within('kind', kind))}
      <div class="heading">
        <div>
          <div class="title">
            <h1>${detail?.row.alias ?? name}</h1>
            <span role="status">${detail && badge(detail.row)}</span>
            ${detail && isAlsoSuspended(detail.row) ? html`<span class="tag">Suspended</span>` : nothing}
          </div>
          ${detail && lead(detail)}
        </div>
        ${detail && this.#actions(detail)}
      </div>
      ${detail ? this.#body(detail) : html`<div class="card">${pending(problem, back)}</div>`}
    `;
  }

  #actions({ row, actions, mayChange, workflow }: Detail): Content {
    const consequence = 'The Job that is running is stopped, and a new one starts its step from the beginning.';
    const act = (action: string): Promise<void> =>
      this.#act(async () => {
        if (action === 'restart' && !(await confirmed('Restart the Job?', consequence, 'Restart'))) return;
        if (
          action === 'rerun' &&
          !(await confirmed('Run it again?', 'It is provisioned again, as an update.', 'Run again'))
        )
          return;
        await send(objectPath(row, action === 'restart' ? 'retry' : action), { uid: row.uid });
      });
    return html`<div class="actions">
      ${row.app ? html`<a class="button" href=${to.app(row)}>Settings</a>` : nothing}
      ${outLink(workflow?.url, 'Workflow', 'button')}
      ${actions
        .toReversed()
        .map(
          (action) =>
            html`<button
              class="button ${action === 'retry' && row.state === 'failed' ? 'primary' : ''}"
              ?disabled=${!mayChange}
              @click=${() => act(action)}
            >
              ${icon(action === 'restart' || action === 'rerun' ? 'retry' : action)}${ACTIONS[action]}
            </button>`,
        )}
    </div>`;
  }

  #body(detail: Detail): Content {
    const { row, failure, versions, actions, mayChange } = detail;
    const matrix = permitted(versions, (value) => html`<wl-versions .matrix=${value}></wl-versions>`);
    const graph = dependencies(row);
    const isSystem = Boolean(versions.value ?? versions.refusal);
    const readOnly = notice('info', 'Read only.', `You may not change this ${row.kind}.`);
    return html`
      ${mayChange || actions.length === 0 ? nothing : readOnly} ${refusal(this.#mutation.problem)}
      ${warnings(detail.warnings)} ${approvalPanels(detail, this.#act)} ${failurePanel(detail)}
      ${isSystem ? card('Versions', matrix) : nothing}
      <div class="columns">
        <div>
          ${graph} ${isSystem || (graph !== nothing && detail.steps.length === 1) ? nothing : steps(detail)}
          ${objectsPanel(detail)} ${failure ? nothing : this.#log(detail)} ${historyPanel(detail, this.#act)}
          ${card('Events', permitted(detail.events, history))}
        </div>
        <div>
          ${outputsPanel(detail)}
          ${detail.environment ? html`<wl-environment .detail=${detail}></wl-environment>` : nothing}
          ${aboutPanel(detail)}
        </div>
      </div>
    `;
  }

  #log({ row, tree }: Detail): Content {
    const hasJob = (node = tree.value): boolean => node?.type === 'Job' || Boolean(node?.children.some(hasJob));
    if (!hasJob()) return nothing;
    const toggle = html`<button
      class="button small"
      aria-expanded=${this.showsLog}
      @click=${() => (this.showsLog = !this.showsLog)}
    >
      ${this.showsLog ? 'Hide' : 'Show'} the log
    </button>`;
    return card('Log', this.showsLog ? html`<div class="body"><wl-log .ref=${row}></wl-log></div>` : nothing, toggle);
  }
}

/** A failure and a plan have panels of their own. */
function lead({ row, failure, approvals }: Detail): Content {
  if (approvals.value?.length) return nothing;
  return failure && (row.state === 'failed' || failure.undo) ? nothing : html`<p class="soft prose">${row.message}</p>`;
}

function dependencies(row: Row): Content {
  const { nodes, omitted } = neighboursOf(row);
  if (nodes.length < 2) return nothing;
  const title = row.app ? 'Links' : 'Dependencies';
  const rest = omitted > 0 ? html`<small>${omitted} more are not drawn</small>` : nothing;
  return card(title, html`<wl-graph label=${title} .nodes=${nodes}></wl-graph>`, rest);
}

/** A step leads to its object. One that has none, or none any more, leads to the timeline of the run. */
function steps({ steps: all, workflow }: Detail): Content {
  if (all.length === 0) return nothing;
  const timelineOf = ({ phase }: StepNode): string | undefined =>
    ['Pending', 'NotStarted'].includes(phase) ? undefined : webAddress(workflow?.url);
  const nodes = all.map((step) => ({
    ...step,
    id: step.name,
    href: step.link ? to.object(step.link) : timelineOf(step),
  }));
  const done = all.filter(({ state }) => state === 'ready').length;
  // An undo that has finished is a step too, and no progress.
  const progress = all.some(({ state }) => state === 'failed')
    ? nothing
    : html`<small>${done} of ${all.length} ready</small>`;
  return card('Steps', html`<wl-graph label="Steps" .nodes=${nodes}></wl-graph>`, progress);
}
