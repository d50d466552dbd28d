// One provisioner's settings.
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { App, Installed, Page } from '../../contract.js';
import { appPath, get, send, writes } from '../common/api.js';
import { icon } from '../common/icons.js';
import { Mutation } from '../common/loader.js';
import { refusal, saved } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import './provisioner-page.js';
import type { ProvisionerPage } from './provisioner-page.js';

@customElement('wl-settings')
export class Settings extends View {
  @property({ attribute: false }) accessor app!: App;
  @property({ attribute: false }) accessor page!: Page;
  @state() private accessor isSaved = false;
  readonly #mutation = new Mutation(this);

  protected override render(): Content {
    const { busy, problem } = this.#mutation;
    const footer = html`${refusal(problem)}
      <div class="actions">
        <button class="button primary" aria-busy=${busy}>${busy ? icon('working') : nothing}Save</button>
        ${saved(this.isSaved)}
      </div>`;
    return html`<form class="body" novalidate @submit=${this.#submitted} @input=${() => (this.isSaved = false)}>
      <wl-provisioner-page
        .page=${this.page}
        .action=${'update'}
        .draft=${{ app: this.app, secrets: {} }}
        .footer=${footer}
      ></wl-provisioner-page>
    </form>`;
  }

  readonly #submitted = (event: Event): void => {
    event.preventDefault();
    void this.#mutation.run(() => writes.add(() => this.#save()));
  };

  /** Only what was typed changes, so it is applied to the App as it is now. */
  async #save(): Promise<void> {
    const page = this.querySelector<ProvisionerPage>('wl-provisioner-page');
    const show = async (app: App): Promise<void> => {
      this.app = app;
      await this.updateComplete;
      await page?.updateComplete;
    };
    await show((await get<Installed>(appPath(this.app.metadata))).app);
    const result = await page?.submit();
    if (!result) return;
    await show(await send<App>('drafts/save', { draft: result.draft }));
    await page?.form?.reset();
    this.isSaved = true;
  }
}
