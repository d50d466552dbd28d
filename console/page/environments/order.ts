// The form that is made from a Blueprint's schema. The server checks the answers.
import { html } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Field, Offered, OrderProblems } from '../../contract.js';
import { input } from '../apps/inputs.js';
import { to } from '../common/addresses.js';
import { get, segments, send } from '../common/api.js';
import { Loader, Mutation } from '../common/loader.js';
import { crumbs, notice, pending, refusal, sentence } from '../common/parts.js';
import { type Content, View } from '../common/view.js';

@customElement('wl-order')
export class Order extends View {
  @property() accessor namespace = '';
  @property() accessor blueprint = '';
  @state() private accessor own = { name: '', ttl: '' };
  @state() private accessor parameters: Record<string, string> = {};
  @state() private accessor problems: OrderProblems | undefined;
  readonly #offers = new Loader(this, () => get<Offered[]>(segments('offers', this.namespace)));
  readonly #mutation = new Mutation(this);

  protected override render(): Content {
    const { value: offers, problem } = this.#offers;
    const offer = offers?.find(({ blueprint }) => blueprint === this.blueprint);
    const missing =
      offers &&
      ({ cause: 'missing', message: `${this.blueprint} is not on offer to namespace ${this.namespace}` } as const);
    return html`${crumbs(['Environments', `${to.environments}?namespace=${encodeURIComponent(this.namespace)}`])}
      <div class="heading">
        <div>
          <h1>Order ${this.blueprint}</h1>
          <p class="soft prose">${offer?.description}</p>
        </div>
      </div>
      <div class="card order">${offer ? this.#form(offer) : pending(problem ?? missing)}</div>`;
  }

  #form({ fields, ttlLimit }: Offered): Content {
    const { own, parameters, problems } = this;
    const ownField = (name: 'name' | 'ttl', field: Pick<Field, 'message' | 'required' | 'hint'>): Content =>
      input(name, { ...field, name, type: 'input', value: own[name], problem: problems?.fields[name] }, (value) => {
        this.own = { ...this.own, [name]: String(value).trim() };
      });
    const parameter = (field: Field, index: number): Content => {
      const { name } = field;
      const value = Object.hasOwn(parameters, name) ? parameters[name] : field.value;
      const problem = problems && Object.hasOwn(problems.parameters, name) ? problems.parameters[name] : undefined;
      return input(`parameter-${index}`, { ...field, value, problem }, (typed) => {
        this.parameters = { ...this.parameters, [name]: String(typed) };
      });
    };
    return html`<form class="body fields" novalidate @submit=${this.#submit}>
      ${ownField('name', { message: 'Name', required: true, hint: `It is made in namespace ${this.namespace}.` })}
      ${fields.map(parameter)}
      ${ownField('ttl', { message: 'Lifetime', required: false, hint: `Such as 3h${ttlLimit ? `, and at most ${ttlLimit}` : ''}.` })}
      ${problems?.others.map((message) => notice('failed', '', sentence(message)))} ${refusal(this.#mutation.problem)}
      <div class="actions"><button class="button primary">Order</button></div>
    </form>`;
  }

  readonly #submit = (event: Event): Promise<void> => {
    event.preventDefault();
    const { namespace, blueprint, own, parameters } = this;
    return this.#mutation.run(async () => {
      const problems = (this.problems = await send<OrderProblems>(segments('environments', namespace), {
        ...own,
        blueprint,
        parameters,
      }));
      const isRefused = Object.keys({ ...problems.fields, ...problems.parameters }).length + problems.others.length > 0;
      if (isRefused) await this.focusOn('[aria-invalid=true]');
      else location.hash = to.object({ kind: 'Requirement', namespace, name: own.name });
    });
  };
}
