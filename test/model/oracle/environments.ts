// The rules of docs/self-service.md, judged from pods alone. They hold whoever wins a race.
import { Violation } from './log.js';

export interface EnvironmentPod {
  /** Its OPERATION_ID. */
  environment: string;
  application: 'db' | 'web';
  role: 'provision' | 'teardown';
  /** For `web`: the order that it is for, and the revision that it is from. */
  order?: string;
  revision?: number;
  succeeded: boolean;
}

export class EnvironmentOracle {
  /** As `environment/application`. */
  readonly owed = new Set<string>();
  readonly #orders = new Map<string, string>();
  readonly #working = new Set<string>();
  readonly #touched = new Map<number, Set<string>>();

  constructor(private readonly limits: { perNamespace: number; maxParallel: number }) {}

  record({ environment, application, role, order, revision, succeeded }: EnvironmentPod) {
    const part = `${environment}/${application}`;
    if (role === 'teardown') {
      if (application === 'db' && this.owed.has(`${environment}/web`))
        throw new Violation('order', `${part} was torn down before web`);
      this.#working.delete(part);
      return void this.owed.delete(part);
    }
    if (application === 'db' && this.owed.has(part)) throw new Violation('count', `${part} was provisioned twice`);
    this.owed.add(part);
    if (application === 'db') return;

    const shared = [...this.#orders].find(([id, holder]) => (id === environment) !== (holder === order));
    if (shared) throw new Violation('sharing', `${environment} is for ${order}, and ${shared[0]} was for ${shared[1]}`);
    this.#orders.set(environment, order);
    if ([...this.owed].filter((one) => one.endsWith('/web')).length > this.limits.perNamespace)
      throw new Violation('limit', `${part} is one environment too many`);
    if (succeeded) return void this.#working.add(part);
    const touched = this.#touched.get(revision) ?? new Set();
    if (this.#working.has(part)) this.#touched.set(revision, touched.add(environment));
    if (touched.size > this.limits.maxParallel)
      throw new Violation('limit', `revision ${revision} broke ${touched.size} environments`);
  }
}
