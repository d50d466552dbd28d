// A namespace's environments, and the Blueprints that it may order.
import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { Offered, Row } from '../../contract.js';
import { input } from '../apps/inputs.js';
import { here, remember, to } from '../common/addresses.js';
import { get, segments } from '../common/api.js';
import { cluster } from '../common/cluster.js';
import { Loader } from '../common/loader.js';
import { badge, blank, card, monogram, pending } from '../common/parts.js';
import { type Content, View } from '../common/view.js';

@customElement('wl-environments')
export class Environments extends View {
  @state() private accessor chosen = here().query.get('namespace') ?? undefined;
  readonly #cluster = cluster.watch(this, () => this.#reload());
  readonly #offers = new Loader(this, async () => {
    const namespace = (this.#loadedFor = this.#namespace);
    return namespace ? get<Offered[]>(segments('offers', namespace)) : [];
  });
  #loadedFor: string | undefined;

  get #namespace(): string {
    return this.chosen ?? cluster.session?.namespace ?? '';
  }

  #reload(): void {
    if (this.#loadedFor !== this.#namespace) void this.#offers.refresh();
    this.requestUpdate();
  }

  protected override render(): Content {
    const namespace = this.#namespace;
    const rows = this.#cluster.rows.filter((row) => row.kind === 'Requirement' && row.namespace === namespace);
    const choose = (value: unknown): void => {
      remember({ namespace: (this.chosen = String(value).trim()) });
      this.#reload();
    };
    return html`
      <div class="heading">
        <h1>Environments</h1>
        ${input('namespace', { name: 'namespace', type: 'input', message: 'Namespace', required: false, value: namespace }, choose)}
      </div>
      ${
        rows.length > 0
          ? card(
              `In ${namespace}`,
              html`<ul class="list">
                ${rows.map(environmentLine)}
              </ul>`,
            )
          : nothing
      }
      ${this.#blueprints(namespace)}
    `;
  }

  #blueprints(namespace: string): Content {
    const { value: offers, problem } = this.#offers;
    if (!offers) return html`<div class="card">${pending(problem)}</div>`;
    const advice = 'A platform team offers a Blueprint to namespaces through its `namespaceSelector`.';
    if (offers.length === 0)
      return html`<div class="card">${blank('box', 'Nothing is on offer to this namespace', advice)}</div>`;
    return html`<ul class="grid">
      ${offers.map(
        ({ blueprint, description, ttlLimit }) =>
          html`<li class="card app">
            <div class="identity">
              ${monogram(blueprint.replace(/.*\//, ''))}
              <h2><a href=${to.order(namespace, blueprint)}>${blueprint}</a></h2>
            </div>
            <p>${description}</p>
            <div class="foot">
              <small>${ttlLimit ? `For up to ${ttlLimit}` : ''}</small>
              <span class="cue" aria-hidden="true">Order</span>
            </div>
          </li>`,
      )}
    </ul>`;
  }
}

function environmentLine(row: Row): Content {
  return html`<li>
    <div class="grow">
      <a href=${to.object(row)}>${row.name}</a>
      <p class="soft">${row.message}</p>
    </div>
    ${badge(row)}
  </li>`;
}
