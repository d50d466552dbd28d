// The last step of a wizard: an App on its way to Running, or to being gone.
import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { Detail, Ref, State } from '../../contract.js';
import { timeline } from '../detail/panels.js';
import { to } from '../common/addresses.js';
import { get, objectPath, send } from '../common/api.js';
import { icon } from '../common/icons.js';
import { Mutation, Loader } from '../common/loader.js';
import { pending, refusal } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import './data.js';

@customElement('wl-progress')
export class Progress extends View {
  @property({ attribute: false }) accessor ref!: Ref;
  /** What to say once the App has gone. With it, this follows a removal. */
  @property({ attribute: false }) accessor farewell: string | undefined;
  readonly #detail = new Loader(
    this,
    () => get<Detail>(objectPath(this.ref)),
    () => this.ref,
  );
  readonly #mutation = new Mutation(this);

  protected override render(): Content {
    const { value: detail, problem } = this.#detail;
    const { name } = this.ref;
    if (this.farewell && (problem?.cause === 'missing' || (detail && !detail.row.deleting))) {
      const done = html`<a class="button primary" href=${to.installed}>Done</a>`;
      return outcome('ready', `${name} is removed`, this.farewell, done);
    }
    if (!detail) return pending(problem);
    const { row, result, message, events } = detail;
    const details = html`<a class="button" href=${to.object(row)}>Details</a>`;
    const history = events.value?.length ? timeline(events.value.slice(0, 6)) : nothing;
    if (result === 'succeeded') {
      const settings = html`<a class="button primary" href=${to.app(row)}>Go to the app</a>`;
      return [
        outcome('ready', `${name} is Running`, message, [details, settings]),
        html`<wl-passwords .ref=${this.ref}></wl-passwords>`,
        history,
      ];
    }
    if (result === 'pending') {
      return [outcome('working', `${this.farewell ? 'Removing' : 'Installing'} ${name}`, message, details), history];
    }
    const retry = (): Promise<void> => this.#mutation.run(() => send(objectPath(row, 'retry'), { uid: row.uid }));
    const again = html`<button type="button" class="button primary" @click=${retry}>${icon('retry')}Retry</button>`;
    const actions = html`${details}
    ${this.farewell ? nothing : html`<a class="button" href=${to.app(row)}>Settings</a>`}
    ${row.state === 'failed' ? again : nothing}`;
    const title = `${name} could not be ${this.farewell ? 'removed' : 'installed'}`;
    return [outcome('failed', title, message, actions), refusal(this.#mutation.problem), history];
  }
}

function outcome(state: State, title: string, message: string | undefined, actions: Content): Content {
  return html`<div class="blank outcome ${state}">
    <span class="picture">${icon(state)}</span>
    <div role="status">
      <h3>${title}</h3>
      <p class="prose">${message}</p>
    </div>
    <div class="actions">${actions}</div>
  </div>`;
}
