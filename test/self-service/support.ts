// A platform's namespace with a Blueprint, and the teams that order from it. All Jobs write to the platform's ledger.
import { blueprints } from '../../api/blueprint.js';
import { caches } from '../../api/cache.js';
import { findCondition, isObserved } from '../../api/conditions.js';
import { namespaces } from '../../api/objects.js';
import { operations } from '../../api/operation.js';
import { requirements } from '../../api/requirement.js';
import { emit, Sandbox } from '../support/sandbox.js';
import { until } from '../support/until.js';

const retry = { attempts: 1, initialBackoff: '100ms', maxBackoff: '200ms' };

/** Waits until status answers the spec and passes the check. Adds the Ready condition's reason and message. */
export function statusOf(box: Sandbox, resource, name: string, check) {
  let object;
  const look = async () => {
    object = await box.kube.get(resource, box.at(name));
    if (!object || !isObserved(object)) return false;
    const { reason, message } = findCondition(object, 'Ready');
    const status = { ...object.status, reason, message };
    return (typeof check === 'string' ? reason === check : check(status)) && status;
  };
  return until(
    () => `${resource.kind} ${name} to pass ${check}: ${JSON.stringify(object?.status)}`,
    box.stack.changes.of(resource, box.at(name), look),
  );
}

export const gone = (box: Sandbox, resource, name: string) =>
  until(`${resource.kind} ${name} to go`, async () => !(await box.kube.get(resource, box.at(name))));

export class Platform {
  constructor(readonly box: Sandbox) {}

  /** `db` uses no parameter, and `web` does. */
  applications(web = '+web') {
    const { box } = this;
    const report = 'printf \'{"url": "https://%s/", "private": "x"}\' "$PARAM_BRANCH" > /dev/termination-log';
    return [
      {
        name: 'db',
        retry,
        secretOutputs: ['password'],
        provision: box.job('+db', emit({ password: 'correct-horse' })),
        teardown: box.job('-db'),
      },
      {
        name: 'web',
        retry,
        dependencies: ['db'],
        parameters: ['branch'],
        provision: box.job(
          `${web} $PARAM_BRANCH`,
          `[ "$PARAM_BRANCH" != broken ] || { echo ERROR: no such branch; exit 1; }\n${report}`,
        ),
        teardown: box.job('-web $PARAM_BRANCH'),
      },
    ];
  }

  spec(fields = {}) {
    return {
      parameters: {
        type: 'object',
        required: ['branch'],
        properties: { branch: { type: 'string', pattern: '^[a-z0-9-]+$' } },
      },
      namespaceSelector: { matchLabels: { platform: this.box.namespace } },
      template: { applications: this.applications() },
      outputs: { url: 'web.url', password: 'db.password' },
      ...fields,
    };
  }

  apply(fields = {}) {
    return this.box.kube.apply(blueprints, { metadata: this.box.at('preview'), spec: this.spec(fields) }, 'kubectl');
  }

  async offer(fields = {}) {
    await this.apply(fields);
    return this.status('Offered');
  }

  status(check) {
    return statusOf(this.box, blueprints, 'preview', check);
  }

  pool(check = 'Filled') {
    return statusOf(this.box, caches, 'preview-pool', check);
  }

  environments() {
    return this.box.kube.list(operations, { namespace: this.box.namespace, labelSelector: 'windlass.dev/requirement' });
  }

  async team(isAllowed = true) {
    const box = await Sandbox.create(this.box.stack);
    if (isAllowed)
      await box.kube.merge(
        namespaces,
        { name: box.namespace },
        { metadata: { labels: { platform: this.box.namespace } } },
      );
    return new Team(box, this.box.namespace);
  }
}

export class Team {
  constructor(
    readonly box: Sandbox,
    readonly platform?: string,
  ) {}

  /** Without a platform, `spec` is the whole spec. */
  order(name: string, spec = {}, kube = this.box.kube) {
    const usual = this.platform && {
      blueprint: { name: 'preview', namespace: this.platform },
      parameters: { branch: name },
    };
    return kube.create(requirements, { metadata: this.box.at(name), spec: { ...usual, ...spec } });
  }

  async ready(name: string, spec = {}) {
    await this.order(name, spec);
    return this.status(name, 'Provisioned');
  }

  status(name: string, check) {
    return statusOf(this.box, requirements, name, check);
  }

  patch(name: string, patch: object) {
    return this.box.kube.merge(requirements, this.box.at(name), patch);
  }

  gone(name: string) {
    return gone(this.box, requirements, name);
  }

  async deleted(name: string) {
    await this.box.kube.delete(requirements, this.box.at(name));
    await this.gone(name);
  }
}
