// The elements that the original's components expect their host to have registered.
import { css, type CSSResult, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import { isBlank } from '../../../sdk/provisioner/questions.js';

/** The frame's own style sheet, so that these look like the page around them wherever they are put. */
const SHEET = html`<link rel="stylesheet" href="/frame.css" />`;

abstract class Control extends LitElement {
  static override shadowRootOptions = { ...LitElement.shadowRootOptions, delegatesFocus: true };
  static override styles: CSSResult = css`
    :host(:not([hidden])) {
      display: block;
    }
  `;
  @property() accessor label = '';
  @property({ type: Boolean }) accessor required = false;
  @property({ type: Boolean }) accessor disabled = false;
  @property({ type: Boolean }) accessor invalid = false;
  @property({ attribute: 'error-message' }) accessor errorMessage = '';
  @property({ attribute: 'helper-text' }) accessor helperText = '';
  @query('#control') protected accessor control!: HTMLInputElement | null;

  /** Shows the error message if the value is not valid. */
  validate(): boolean {
    const isOnlySpaces = this.required && isBlank(this.control?.value);
    this.control?.setCustomValidity(isOnlySpaces ? 'It is required, and cannot be only spaces.' : '');
    this.invalid = this.control?.checkValidity() === false;
    return !this.invalid;
  }

  protected tell(type: string, value: unknown): void {
    if (this.invalid) this.validate();
    this.dispatchEvent(new CustomEvent(type, { detail: { value } }));
  }

  /** `change` does not leave a shadow root by itself. */
  protected readonly changed = (): void => void this.dispatchEvent(new Event('change', { bubbles: true }));

  protected note(): TemplateResult | typeof nothing {
    const note = this.invalid ? this.errorMessage || this.control?.validationMessage : this.helperText;
    return note ? html`<p id="note" class=${this.invalid ? 'problem' : 'hint'}>${note}</p>` : nothing;
  }

  protected field(control: TemplateResult): TemplateResult {
    return html`${SHEET}
      <div class="field">
        <label for="control">${this.label}</label>
        ${control} ${this.note()}
      </div>`;
  }
}

class TextField extends Control {
  @property() accessor value = '';
  @property() accessor placeholder = '';
  @property() accessor pattern: string | undefined;
  @property() accessor step = 'any';
  @property() accessor min: string | undefined;
  @property() accessor max: string | undefined;

  protected override render(): TemplateResult {
    const typed = (): void => this.tell('value-changed', (this.value = this.control?.value ?? ''));
    if (this.localName === 'c6o-text-area') {
      return this.field(
        html`<textarea
          id="control"
          rows="4"
          placeholder=${this.placeholder || nothing}
          aria-invalid=${this.invalid}
          aria-describedby="note"
          .value=${this.value ?? ''}
          ?required=${this.required}
          ?disabled=${this.disabled}
          @input=${typed}
          @change=${this.changed}
        ></textarea>`,
      );
    }
    return this.field(
      html`<input
        id="control"
        type=${this.localName.split('-')[1] ?? 'text'}
        placeholder=${this.placeholder || nothing}
        pattern=${this.pattern ?? nothing}
        min=${this.min ?? nothing}
        max=${this.max ?? nothing}
        step=${this.step}
        aria-invalid=${this.invalid}
        aria-describedby="note"
        .value=${this.value ?? ''}
        ?required=${this.required}
        ?disabled=${this.disabled}
        @input=${typed}
        @change=${this.changed}
      />`,
    );
  }
}

for (const name of ['text-field', 'password-field', 'number-field', 'text-area']) {
  customElements.define(`c6o-${name}`, class extends TextField {});
}

type Item = string | number | { label?: string; value: string | number };

class ComboBox extends Control {
  @property({ attribute: false }) accessor items: Item[] | undefined;
  @property() accessor value = '';

  protected override render(): TemplateResult {
    const items = this.items ?? [];
    const options = items.map((item) =>
      typeof item === 'object'
        ? { value: String(item.value), label: item.label ?? String(item.value) }
        : { value: String(item), label: String(item) },
    );
    const value = String(this.value ?? '');
    const chose = (): void => {
      this.value = this.control?.value ?? '';
      this.tell('value-changed', this.value);
      this.tell('selected-item-changed', items[options.findIndex((option) => option.value === this.value)]);
      this.changed();
    };
    const all = options.some((option) => option.value === value) ? options : [{ value, label: value }, ...options];
    return this.field(
      html`<select
        id="control"
        aria-invalid=${this.invalid}
        aria-describedby="note"
        ?required=${this.required}
        ?disabled=${this.disabled}
        @change=${chose}
      >
        ${all.map((one) => html`<option value=${one.value} .selected=${one.value === value}>${one.label}</option>`)}
      </select>`,
    );
  }
}

for (const name of ['combo-box', 'select']) customElements.define(`c6o-${name}`, class extends ComboBox {});

@customElement('c6o-checkbox')
export class Checkbox extends Control {
  @property({ type: Boolean }) accessor checked = false;

  protected override render(): TemplateResult {
    const toggled = (): void => {
      this.tell('checked-changed', (this.checked = this.control?.checked ?? false));
      this.changed();
    };
    return html`${SHEET}
      <div class="field tick">
        <label class="check">
          <input
            id="control"
            type="checkbox"
            aria-invalid=${this.invalid}
            aria-describedby="note"
            ?required=${this.required}
            .checked=${this.checked}
            ?disabled=${this.disabled}
            @change=${toggled}
          />
          <span>${this.label}<slot></slot></span> </label
        >${this.note()}
      </div>`;
  }
}

@customElement('c6o-button')
export class Button extends Control {
  static override styles = css`
    :host([disabled]) {
      pointer-events: none;
    }
  `;
  @property() accessor theme = '';

  protected override render(): TemplateResult {
    const look = this.theme.includes('error') ? 'danger' : this.theme.includes('primary') ? 'primary' : '';
    return html`${SHEET}<button class="button ${look}" ?disabled=${this.disabled}><slot></slot></button>`;
  }
}

@customElement('c6o-form-layout')
export class FormLayout extends LitElement {
  static override styles = css`
    :host {
      display: grid;
      gap: 18px;
    }
  `;

  protected override render(): TemplateResult {
    return html`<slot></slot>`;
  }
}
