// One question as a control, with its label, hint and problem.
import { html, nothing } from 'lit';
import type { Answer, Field } from '../../contract.js';
import { type Content, valueOf } from '../common/view.js';

type Change = (value: Answer) => void;
/** `list` is the ID of a datalist with suggestions. */
type Control = Field & { list?: string };

/** `id` is unique on the page. */
export function input(id: string, field: Control, change: Change): Content {
  const { type, message, required, hint, problem } = field;
  const note =
    (problem ?? hint) ? html`<p id="${id}-note" class=${problem ? 'problem' : 'hint'}>${problem ?? hint}</p>` : nothing;
  if (type === 'confirm') {
    const toggled = ({ target }: Event): void => change((target as HTMLInputElement).checked);
    return html`<div class="field tick">
      <label class="check">
        <input
          type="checkbox"
          aria-describedby=${note === nothing ? nothing : `${id}-note`}
          .checked=${field.value === true}
          @change=${toggled}
        />
        <span>${message}</span>
      </label>
      ${note}
    </div>`;
  }
  if (type === 'checkbox') {
    return html`<fieldset class="field">
      <legend>${message}</legend>
      ${checkboxes(field, change)} ${note}
    </fieldset>`;
  }
  return html`<div class="field">
    <label for=${id}
      >${message}${required ? html`<span class="required" aria-hidden="true">Required</span>` : nothing}</label
    >
    ${control(id, field, change)} ${note}
  </div>`;
}

function checkboxes({ choices = [], value }: Field, change: Change): Content {
  const chosen = Array.isArray(value) ? value : [];
  return choices.map((choice) => {
    const own = String(choice.value);
    const toggled = (): void => change(chosen.includes(own) ? chosen.filter((one) => one !== own) : [...chosen, own]);
    return html`<label class="check">
      <input type="checkbox" .checked=${chosen.includes(own)} @change=${toggled} /> <span>${choice.label}</span>
    </label>`;
  });
}

function control(id: string, field: Control, change: Change): Content {
  const { type, required, choices = [], min, max, problem, hint } = field;
  const value = String(field.value ?? '');
  const described = (problem ?? hint) ? `${id}-note` : nothing;
  const typed = (event: Event): void => change(valueOf(event));
  if (type === 'list') {
    const all = choices.some((one) => String(one.value) === value) ? choices : [{ label: value, value }, ...choices];
    return html`<select
      id=${id}
      aria-invalid=${Boolean(problem)}
      aria-describedby=${described}
      ?required=${required}
      @change=${typed}
    >
      ${all.map((one) => html`<option value=${String(one.value)} .selected=${String(one.value) === value}>${one.label}</option>`)}
    </select>`;
  }
  if (type === 'editor') {
    return html`<textarea
      id=${id}
      rows="5"
      aria-invalid=${Boolean(problem)}
      aria-describedby=${described}
      ?required=${required}
      .value=${value}
      @input=${typed}
    ></textarea>`;
  }
  // As text, because a number input hides what it cannot read, and the answer would pass for an empty one.
  return html`<input
    id=${id}
    type=${type === 'password' ? 'password' : 'text'}
    list=${field.list ?? nothing}
    inputmode=${type === 'number' ? 'decimal' : nothing}
    placeholder=${min !== undefined && max !== undefined ? `${min} to ${max}` : nothing}
    autocomplete=${type === 'password' ? 'new-password' : 'off'}
    spellcheck="false"
    aria-invalid=${Boolean(problem)}
    aria-describedby=${described}
    ?required=${required}
    .value=${value}
    @input=${typed}
  />`;
}
