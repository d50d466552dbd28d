// One provisioner's settings.
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { App, Page } from '../../contract.js';
import { send } from '../shared/api.js';
import { icon } from '../shared/icons.js';
import { Errand } from '../shared/loader.js';
import { refusal, saved } from '../shared/parts.js';
import { type Content, View } from '../shared/view.js';
import './provisioner-page.js';
import type { ProvisionerPage } from './provisioner-page.js';

@customElement('wl-settings')
export class Settings extends View {
  @property({ attribute: false }) accessor app!: App;
  @property({ attribute: false }) accessor page!: Page;
  @state() private accessor isSaved = false;
  readonly #errand = new Errand(this);

  protected override render(): Content {
    const { busy, problem } = this.#errand;
    const footer = html`${refusal(problem)}
      <div class="actions">
        <button class="button primary" aria-busy=${busy}>${busy ? icon('working') : nothing}Save</button>
        ${saved(this.isSaved)}
      </div>`;
    return html`<form class="body" novalidate @submit=${this.#save} @input=${() => (this.isSaved = false)}>
      <wl-provisioner-page
        .page=${this.page}
        .action=${'update'}
        .draft=${{ app: this.app, secrets: {} }}
        .footer=${footer}
      ></wl-provisioner-page>
    </form>`;
  }

  readonly #save = (event: Event): void => {
    event.preventDefault();
    void this.#errand.run(async () => {
      const page = this.querySelector<ProvisionerPage>('wl-provisioner-page');
      const result = await page?.submit();
      if (!result) return;
      this.app = await send<App>('drafts/save', { draft: result.draft });
      await this.updateComplete;
      await page?.updateComplete;
      await page?.form?.reset();
      this.isSaved = true;
    });
  };
}
