// The Apps that one links to and is linked from, and the format's two link fields.
import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { ProvisionerSpec } from '../../../api/app.js';
import type { App, Field, Ref, Row } from '../../contract.js';
import { to } from '../common/addresses.js';
import { appPath, send, writes } from '../common/api.js';
import { cluster } from '../common/cluster.js';
import { icon } from '../common/icons.js';
import { Mutation } from '../common/loader.js';
import { badge, refusal, saved } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import { input } from './inputs.js';

const MONITORS = { prometheus: 'Prometheus', grafana: 'Grafana' };
const CLOSED_SHOWN = 3;

@customElement('wl-links')
export class Links extends View {
  @property({ attribute: false }) accessor app!: App;
  @property({ type: Boolean }) accessor editable = false;
  /** The target that was chosen for each link field. An empty one removes the link. */
  @state() private accessor chosen: Record<string, string> = {};
  @state() private accessor isSaved = false;
  readonly #cluster = cluster.watch(this);
  readonly #mutation = new Mutation(this);

  protected override render(): Content {
    const { links = [], linkedBy = [] } = this.app.status ?? {};
    const fields = this.editable ? this.#fields() : [];
    const lines = [...links.map((one) => this.#line('To', one)), ...linkedBy.map((one) => this.#line('From', one))];
    return html`${
      lines.length > 0
        ? html`<ul class="list links">
            ${lines}
          </ul>`
        : html`<p class="aside">It links to no App, and none links to it.</p>`
    }
    ${this.editable ? Object.keys(MONITORS).map((monitor) => this.#closedHint(monitor)) : nothing}
    ${fields.length > 0 ? this.#form(fields) : nothing}`;
  }

  /** The other Apps that offer this interface, by whether they are open to this App's namespace. */
  #monitors(monitor: string): { open: Row[]; closed: Row[] } {
    const { uid, namespace } = this.app.metadata;
    const all = this.#cluster.rows.filter(
      (row) => row.app?.interfaces.includes(monitor) && row.uid !== uid && !row.deleting,
    );
    const isOpen = (row: Row): boolean =>
      [row.namespace, ...(row.app?.allowCallsFrom ?? [])].some((one) => one === '*' || one === namespace);
    return { open: all.filter(isOpen), closed: all.filter((row) => !isOpen(row)) };
  }

  #closedHint(monitor: string): Content {
    const { metadata, spec } = this.app;
    const { open, closed } = this.#monitors(monitor);
    const isRead = this.#isEngine || (typeof spec.provisioner === 'object' && `${monitor}-link` in spec.provisioner);
    if (!isRead || open.length > 0 || closed.length === 0) return nothing;
    const names = closed.slice(0, CLOSED_SHOWN).map(({ namespace, name }) => `${namespace}/${name}`);
    return html`<p class="aside">
      <span>
        To link to ${names.join(' or ')}, add <code>${metadata.namespace}</code> to that App's
        <code>spec.allowCallsFrom</code>.
      </span>
    </p>`;
  }

  #line(direction: string, { namespace, name }: Omit<Ref, 'kind'>): Content {
    const row = this.#cluster.find({ kind: 'App', namespace, name });
    const text = namespace === this.app.metadata.namespace ? name : `${namespace}/${name}`;
    return html`<li>
      <small>${direction}</small> <a class="grow" href=${to.app({ namespace, name })}>${text}</a> ${row && badge(row)}
    </li>`;
  }

  get #isEngine(): boolean {
    return this.app.status?.packages?.at(-1)?.name === '@provisioner/appengine';
  }

  /** The bundled appengine reads both. Another package is taken to read those that its spec has. */
  #fields(): Field[] {
    const { spec } = this.app;
    const own = (typeof spec.provisioner === 'object' ? spec.provisioner : {}) satisfies ProvisionerSpec;

    return Object.entries(MONITORS).flatMap(([monitor, message]): Field[] => {
      const name = `${monitor}-link`;
      const targets = this.#monitors(monitor).open;
      const written = typeof own[name] === 'string' ? own[name] : '';
      if (!written && !(targets.length > 0 && (this.#isEngine || name in own))) return [];
      const choices = targets
        .map(({ namespace, name }) => `${namespace}/${name}`)
        .map((value) => ({ label: value, value }));
      const value = this.chosen[name] ?? written;
      return [
        {
          name,
          type: 'list',
          message,
          required: false,
          value,
          choices: [{ label: 'Not linked', value: '' }, ...choices],
        },
      ];
    });
  }

  #form(fields: Field[]): Content {
    const save = (event: Event): void => {
      event.preventDefault();
      const { metadata } = this.app;
      // An empty field stays where it is the only sign that the package reads it.
      const none = this.#isEngine ? null : '';
      const provisioner = Object.fromEntries(Object.entries(this.chosen).map(([name, value]) => [name, value || none]));
      void this.#mutation.run(async () => {
        this.app = await writes.add(() =>
          send<App>(appPath(metadata), { uid: metadata.uid, spec: { provisioner } }, 'PATCH'),
        );
        this.chosen = {};
        this.isSaved = true;
      });
    };
    const { busy, problem } = this.#mutation;
    return html`<form class="body fields ruled" @submit=${save} @change=${() => (this.isSaved = false)}>
      ${fields.map((field) => input(field.name, field, (value) => (this.chosen = { ...this.chosen, [field.name]: String(value) })))}
      ${refusal(problem)}
      <div class="actions">
        <button class="button" aria-busy=${busy}>${busy ? icon('working') : nothing}Save links</button>
        ${saved(this.isSaved)}
      </div>
    </form>`;
  }
}
