/* global customElements, document, HTMLElement */
import { control } from './control.js';

function define(tag, draw, end) {
  class Component extends HTMLElement {
    connectedCallback() {
      const layout = document.createElement('c6o-form-layout');
      layout.append(...draw(this));
      this.replaceChildren(layout);
    }

    end() {
      return end?.(this) ?? true;
    }
  }
  customElements.define(tag, Component);
}

define(
  'notes-install-main',
  ({ mediator }) => {
    const spec = mediator.getServiceSpec('notes');
    mediator.appendFlow('notes-install-paper');
    return [
      control('c6o-text-field', { label: 'Title', value: spec.title, required: true }, (title) => (spec.title = title)),
      control(
        'c6o-password-field',
        { label: 'PIN', value: mediator.secrets.pin },
        (pin) => (mediator.secrets.pin = pin),
      ),
    ];
  },
  (component) => component.querySelector('c6o-text-field').validate(),
);

define('notes-install-paper', ({ mediator }) => [
  control('c6o-checkbox', { label: 'Ruled paper' }, (ruled) => (mediator.getServiceSpec().ruled = ruled)),
]);

define('notes-uninstall-main', ({ mediator }) => [
  control('c6o-checkbox', { label: 'Archive the notes first' }, (archive) => {
    mediator.getServiceSpec().deprovision = { archive };
  }),
]);

define('notes-settings-main', ({ api }) => {
  const title = control('c6o-text-field', { label: 'Title' });
  const rename = control('c6o-button', { textContent: 'Rename' });
  api.watchManifest(({ spec }) => (title.helperText = `It is called ${spec.provisioner.title}.`));
  rename.addEventListener('click', () => api.patchManifest({ spec: { provisioner: { title: title.value } } }));
  return [title, rename];
});
