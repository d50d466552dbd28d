// The parts of the detail page that only show.
import { html, nothing } from 'lit';
import type { Detail, EventRow, Node, OrForbidden, Output, Ref } from '../../contract.js';
import { to, webAddress } from '../common/addresses.js';
import { cluster } from '../common/cluster.js';
import { icon } from '../common/icons.js';
import { age, badge, card, notice, outLink, sentence, words } from '../common/parts.js';
import type { Content } from '../common/view.js';
import './log.js';
import { objectsIn } from './objects.js';

const OBJECT_LIMIT = 200;
const RECENT = 5;

export function permitted<T>(part: OrForbidden<T>, show: (value: T) => Content): Content {
  if (part.refusal === undefined) return show(part.value);
  return html`<p class="aside">${icon('lock')} <span>You may not see this. ${sentence(part.refusal)}</span></p>`;
}

/** A provisioner's message can have further lines. */
export function failurePanel({ failure, row }: Detail): Content {
  if (!failure) return nothing;
  const [first = '', ...rest] = failure.message.trim().split('\n');
  return html`<section class="card failure">
    <header>
      <h2>${icon('failed')} ${row.state === 'failed' ? 'Why it failed' : 'The last failure'}</h2>
      <small>${row.reason}</small>
    </header>
    <div class="body">
      <p class="prose">${first}</p>
      ${rest.length > 0 ? html`<pre class="kept" tabindex="0">${rest.join('\n')}</pre>` : nothing} ${undoOf(failure)}
      <wl-log quiet .ref=${row}></wl-log>
    </div>
  </section>`;
}

function undoOf({ undo, undoIsFailing }: NonNullable<Detail['failure']>): Content {
  if (!undo) return nothing;
  return undoIsFailing
    ? notice('failed', 'The undo is failing.', sentence(undo))
    : html`<p class="prose soft">${sentence(undo)}</p>`;
}

export function history(events: EventRow[]): Content {
  if (events.length <= RECENT + 1) return timeline(events);
  return html`${timeline(events.slice(0, RECENT))}
    <details class="earlier">
      <summary>${events.length - RECENT} earlier</summary>
      ${timeline(events.slice(RECENT))}
    </details>`;
}

export function timeline(events: EventRow[]): Content {
  if (events.length === 0) return html`<p class="aside">None. Kubernetes keeps Events for about an hour.</p>`;
  return html`<ol class="timeline">
    ${events.map(
      ({ warning, reason, message, time, count }) =>
        html`<li class=${warning ? 'failed' : ''}>
          <div><b>${words(reason)}${count > 1 ? ` ×${count}` : ''}</b> ${age(time)}</div>
          ${message === reason ? nothing : html`<p class="prose">${message.split('\n')[0]}</p>`}
        </li>`,
    )}
  </ol>`;
}

export function objectsPanel({ tree }: Detail): Content {
  if (tree.value && objectsIn(tree.value).length === 0) return nothing;
  const line = ({ node, depth }: { node: Node; depth: number }): Content => {
    const ref: Ref = { kind: node.type, namespace: node.namespace, name: node.name };
    return html`<li .style=${`--depth: ${depth}`}>
      <small>${node.type}</small>
      <span class="grow"
        >${cluster.find(ref) ? html`<a href=${to.object(ref)}>${node.alias ?? node.name}</a>` : node.name}</span
      >
      ${node.phase === 'Present' ? html`<small>Present</small>` : badge(node)}
    </li>`;
  };
  const list = (root: Node): Content => {
    const all = objectsIn(root);
    return html`<ul class="list objects">
        ${all.slice(0, OBJECT_LIMIT).map(line)}
      </ul>
      ${all.length > OBJECT_LIMIT ? html`<p class="aside">And ${all.length - OBJECT_LIMIT} more.</p>` : nothing}`;
  };
  return card('Objects', permitted(tree, list));
}

export function facts(entries: [term: string, value: Content][]): Content {
  return html`<dl class="facts">
    ${entries.map(([term, value]) =>
      value && value !== nothing
        ? html`<dt>${term}</dt>
            <dd>${value}</dd>`
        : nothing,
    )}
  </dl>`;
}

export function aboutPanel({ row, workflow, url }: Detail): Content {
  const { owner } = row;
  const about = facts([
    ['Name', row.alias && row.name],
    ['Kind', row.kind],
    ['Namespace', row.namespace],
    ['Part of', owner && html`<a href=${to.object(owner)}>${owner.kind} ${owner.name}</a>`],
    ['Created', age(row.created)],
    ['Address', outLink(url)],
    ['Workflow', workflow?.type],
    ['Workflow ID', workflow && html`<code>${workflow.id.split(/(?<=\/)/).map((part) => html`${part}<wbr />`)}</code>`],
  ]);
  return card('About', about);
}

export function outputsPanel({ outputs }: Detail): Content {
  if (outputs.length === 0) return nothing;
  const shown = ({ value, secret }: Output): Content => {
    if (secret) return html`<span class="soft">In the Secret ${secret}</span>`;
    return webAddress(value) ? outLink(value) : html`<code>${value}</code>`;
  };
  const groups = [...new Set(outputs.map(({ application }) => application))].map((application): Content => [
    application ? html`<h3 class="group">${application}</h3>` : nothing,
    facts(outputs.filter((one) => one.application === application).map((one) => [one.name, shown(one)])),
  ]);
  return card('Outputs', groups);
}
