import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { Log, Ref } from '../../contract.js';
import { get, objectPath } from '../common/api.js';
import { Loader } from '../common/loader.js';
import { sentence } from '../common/parts.js';
import { type Content, View } from '../common/view.js';

// eslint-disable-next-line no-control-regex -- a terminal's colours would be litter here
const ESCAPES = /\x1b\[[0-9;?]*[a-z]/gi;

/** The logs of the failed steps and of the running Job, or else of the last Job, each under its step's name. */
@customElement('wl-log')
export class LogView extends View {
  @property({ attribute: false }) accessor ref!: Ref;
  /** Says nothing if there is no log. */
  @property({ type: Boolean }) accessor quiet = false;
  readonly #log = new Loader(
    this,
    () => get<Log>(objectPath(this.ref, 'log')),
    () => this.ref,
  );
  #atEnd = true;

  protected override render(): Content {
    const { value, problem } = this.#log;
    if (!value)
      return problem ? html`<p class="aside">The log is not shown. ${sentence(problem.message)}</p>` : nothing;
    if (value.parts.length === 0) return this.quiet ? nothing : html`<p class="aside">No pod has a log to show.</p>`;
    return value.parts.map(
      ({ title, failed, pod, container, provisioner, truncated, text }) =>
        html`<figure class="log">
          <figcaption title=${pod ?? nothing}>
            <b>${title}${failed ? ' (failed)' : ''}</b>
            ${[provisioner ?? container, truncated && 'the last 64 KiB'].map((note) => (note ? html`<span>${note}</span> ` : nothing))}
          </figcaption>
          <pre tabindex="0" @scroll=${this.#scrolled}>${text.replace(ESCAPES, '') || 'Nothing was written.'}</pre>
        </figure>`,
    );
  }

  protected override updated(): void {
    if (this.#atEnd) for (const log of this.querySelectorAll('pre')) log.scrollTop = log.scrollHeight;
  }

  readonly #scrolled = ({ target }: Event): void => {
    const { scrollHeight, scrollTop, clientHeight } = target as Element;
    this.#atEnd = scrollHeight - scrollTop - clientHeight < 8;
  };
}
