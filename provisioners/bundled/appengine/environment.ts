// The container's variables: `configs`, `secrets` and the answers to the flow.
import {
  answerText,
  Fields,
  isMapping,
  isScalar,
  KEY_PATTERN,
  type Outcome,
  own,
  type PasswordRules,
  readPasswordRules,
  variablesIn,
} from '../../../sdk/flow/index.js';
import { Refusal } from '../../../sdk/provisioner/index.js';
import type { Site } from '../routes.js';

/** As a value in `secrets`: the secret answer of that name. */
export const ANSWERED = '$answer';

export interface Environment {
  configs: Record<string, string>;
  secrets: Record<string, string>;
  generated: Record<string, PasswordRules>;
}

export function readEnvironment(
  spec: Fields,
  flow: Outcome,
  answered: Record<string, string>,
  site: Site,
): Environment {
  const environment: Environment = { configs: {}, secrets: {}, generated: {} };
  const put = <Part extends keyof Environment>(part: Part, name: string, value: Environment[Part][string]): void => {
    for (const other of [environment.configs, environment.secrets, environment.generated]) delete other[name];
    Object.assign(environment[part], { [name]: value });
  };
  const expand = (text: string): string =>
    text.replace(/\$PUBLIC_(FQDN|URL)/g, (_, which) => (which === 'URL' ? site.url : site.host));

  for (const part of ['configs', 'secrets'] as const) {
    for (const [name, value] of Object.entries(variablesIn(spec, part))) {
      const path = spec.pathOf(`${part}.${name}`);
      const rules = isMapping(value) && readPasswordRules(new Fields(value, path, spec.warn).knows(['generate']));
      const answer = part === 'secrets' || rules ? own(answered, name) : undefined;
      if (!KEY_PATTERN.test(name)) spec.warn(`${path} is ignored: a name may hold only letters, digits, -, _ and .`);
      else if (answer !== undefined) put('secrets', name, answer);
      else if (value === ANSWERED)
        throw new Refusal(`${path} needs a secret answer. Give it with --set ${path}=VALUE.`);
      else if (rules) put('generated', name, rules);
      else if (isScalar(value ?? '')) put(part, name, expand(String((value as string | null) ?? '')));
      else spec.warn(`${path} is ignored: its value is neither text nor {generate: …}.`);
    }
  }
  for (const { name, target, generate } of flow.asked.filter(({ target }) => target !== 'transient')) {
    const answer = own(flow.answers, name);
    if (answer === undefined) {
      if (generate) put('generated', name, generate);
    } else if (Object.hasOwn(answered, name)) put('secrets', name, answerText(answer));
    else put(target === 'secrets' ? 'secrets' : 'configs', name, expand(answerText(answer)));
  }
  return environment;
}
