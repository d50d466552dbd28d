// On a Requirement's page: where it comes from, its secret outputs, its lifetime, and its deletion.
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Detail } from '../../contract.js';
import { input } from '../apps/inputs.js';
import { segments, send } from '../common/api.js';
import { confirmed } from '../common/confirm.js';
import { Mutation } from '../common/loader.js';
import { card, refusal } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import { facts } from '../detail/panels.js';

@customElement('wl-environment')
export class EnvironmentPanel extends View {
  @property({ attribute: false }) accessor detail!: Detail;
  @state() private accessor secrets: Record<string, string> | undefined;
  @state() private accessor by = '24h';
  readonly #mutation = new Mutation(this);

  #send<T>(action: string, body = {}): Promise<T> {
    const { namespace = '', name, uid } = this.detail.row;
    return send(segments('environments', namespace, name, action), { uid, ...body });
  }

  protected override render(): Content {
    const { environment: { blueprint, revision, expiresAt } = {}, outputs, mayChange, row } = this.detail;
    const button = (text: string, work: () => Promise<unknown>, isAllowed = mayChange && !row.deleting): Content =>
      html`<button class="button" ?disabled=${!isAllowed} @click=${() => this.#mutation.run(work)}>${text}</button>`;
    const toggle = async (): Promise<void> => {
      this.secrets = this.secrets ? undefined : await this.#send('secrets');
    };
    const remove = async (): Promise<void> => {
      if (await confirmed(`Delete ${row.name}?`, 'The whole environment is torn down, with its data.', 'Delete'))
        await this.#send('delete');
    };
    const duration = { name: 'by', type: 'input', message: 'Extend by', required: false, value: this.by } as const;
    return card(
      'Environment',
      html`${facts([
          ['Blueprint', blueprint],
          ['Revision', revision ? String(revision) : undefined],
          [
            'Expires',
            expiresAt ? html`<time datetime=${expiresAt}>${new Date(expiresAt).toLocaleString()}</time>` : 'Never',
          ],
          ...Object.entries(this.secrets ?? {}).map(([name, value]): [string, Content] => [
            name,
            html`<code>${value}</code>`,
          ]),
        ])}
        <div class="body fields">
          ${expiresAt ? input('extend-by', duration, (value) => (this.by = String(value).trim())) : nothing}
          ${refusal(this.#mutation.problem)}
          <div class="actions">
            ${expiresAt ? button('Extend', () => this.#send('extend', { by: this.by })) : nothing}
            ${outputs.some(({ secret }) => secret) ? button(this.secrets ? 'Hide secrets' : 'Show secrets', toggle, true) : nothing}
            ${button('Delete', remove)}
          </div>
        </div>`,
    );
  }
}
