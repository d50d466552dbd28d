// A plain output that contains a secret, such as a URL with the password in it, is secret too.
import type { Pod } from '../../api/objects.js';
import { Problem } from '../problem.js';
import { redact } from '../redaction.js';
import { envName, outputText, reportedValues, type Sorted, splitSecrets } from './outputs.js';

const VALID_SECRET_KEY = /^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$/;
/** A Secret also holds words such as `postgres`, which may well be part of an output's name. */
const SHORTEST_SECRET_IN_A_NAME = 12;

/** `given` are the values that the pods, which reported these outputs, were given from Secrets. */
export function concealSecrets({ plain, secret }: Sorted, pods: Pod[], given: string[]): Sorted {
  const own = [...secret.values(), ...reportedValues(pods, [...secret.keys()])];
  const others = given.filter((value) => value !== 'true' && value !== 'false');
  // What is written in the pod's own spec was not taken from a Secret, even if one holds a part of it.
  const spec = JSON.stringify(pods.map(({ spec: one }) => [one?.initContainers, one?.containers]));
  const reveals = (text: string, shortest = 0): boolean => {
    const secrets = [...own, ...(spec.includes(text) ? [] : others)].filter(({ length }) => length >= shortest);
    return redact(text, secrets) !== text;
  };

  const named = [...Object.keys(plain), ...secret.keys()].find((key) => reveals(key, SHORTEST_SECRET_IN_A_NAME));
  if (named)
    throw new Problem(`the name of the output "${redact(named, [...own, ...others])}" contains a secret value`);
  const keys = Object.entries(plain)
    .filter(([, value]) => reveals(outputText(value)))
    .map(([key]) => (VALID_SECRET_KEY.test(key) ? key : envName(key)));
  const sorted = splitSecrets(plain, keys);
  return { plain: sorted.plain, secret: new Map([...secret, ...sorted.secret]) };
}
