// Grafana's settings, in the browser: which Prometheus is its data source. The provisioner's API lists the choices.
import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { SettingsApi } from '../../../../sdk/provisioner/components.js';
import type { FoundApp, ProvisionerSpec } from '../../../../sdk/provisioner/types.js';

const FIELD = 'prometheus-link';

@customElement('grafana-settings-main')
export class GrafanaSettings extends LitElement {
  api!: SettingsApi;
  @state() private accessor targets: FoundApp[] | undefined;
  @state() private accessor chosen: string | undefined;
  @state() private accessor problem = '';
  @state() private accessor isSaved = false;

  /** The frame's style sheet then reaches it. */
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override firstUpdated(): void {
    this.api.watchManifest(() => this.requestUpdate());
    void this.#attempt(async () => (this.targets = (await this.api.createService('choices').find()) as FoundApp[]));
  }

  protected override render(): TemplateResult {
    const { targets, problem } = this;
    const items = (targets ?? []).map(({ namespace, name, ready }) => ({
      value: `${namespace}/${name}`,
      label: `${namespace}/${name}${ready ? '' : ' (not ready)'}`,
    }));
    const hint =
      targets?.length === 0
        ? `No Prometheus is open to this namespace. Install one here, or add ${this.api.manifest.metadata.namespace} to spec.allowCallsFrom of one in another namespace.`
        : 'It becomes a data source, and scrapes Grafana itself.';
    return html`<c6o-form-layout>
      <c6o-combo-box
        label="Prometheus"
        helper-text=${targets || problem ? hint : 'Looking for Prometheus servers…'}
        .items=${[{ value: '', label: 'Not linked' }, ...items]}
        .value=${this.chosen ?? this.#linked()}
        @value-changed=${this.#choose}
      ></c6o-combo-box>
      ${problem ? html`<p class="problem" role="alert">${problem}</p>` : nothing}
      <div class="actions">
        <c6o-button theme="primary" @click=${() => this.#attempt(() => this.#save())}>Save</c6o-button>
        <span class="saved" role="status">${this.isSaved ? 'Saved' : ''}</span>
      </div>
    </c6o-form-layout>`;
  }

  readonly #choose = ({ detail }: CustomEvent<{ value: string }>): void => {
    this.chosen = detail.value;
    this.isSaved = false;
  };

  #own(): ProvisionerSpec {
    return (this.api.manifest.spec.provisioner ?? {}) as ProvisionerSpec;
  }

  #linked(): string {
    const { serviceName } = this.api;
    const entry = this.#own().services?.find((one) => serviceName in one);
    const link = (entry ? entry[serviceName] : this.#own())?.[FIELD];
    if (typeof link !== 'string') return '';
    // A namespace alone stands for the one Prometheus in it.
    const [only, another] = this.targets?.filter(({ namespace }) => namespace === link) ?? [];
    return only && !another ? `${link}/${only.name}` : link;
  }

  /** As one of another App's services, it is in a list, which a patch replaces whole. */
  async #save(): Promise<void> {
    const { serviceName: name, manifest } = this.api;
    const change = { [FIELD]: (this.chosen ?? this.#linked()) || '$unset' };
    const services = this.#own().services?.map((one) => (name in one ? { [name]: { ...one[name], ...change } } : one));
    await this.api.patchManifest({ spec: { provisioner: name === manifest.metadata.name ? change : { services } } });
    this.chosen = undefined;
    this.isSaved = true;
  }

  async #attempt(work: () => Promise<unknown>): Promise<void> {
    this.problem = '';
    await work().catch((error: Error) => (this.problem = error.message));
  }
}
