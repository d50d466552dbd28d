// Keeps a stamped Secret's values out of status, also where a later step's object repeats them.
import type { KubeObject, Secret } from '../../api/objects.js';
import type { StepStatus, ConditionState } from '../../api/stamping-status.js';
import { redact } from '../redaction.js';
import type { Outputs } from './input.js';
import { type Outcome, SECRET_PREVIEW } from './outcome.js';
import { saltedDigest } from './stamp.js';

/** A Secret's values, encoded and decoded. Its UID is added as a salt, so that a digest of them reveals no value. */
export function valuesOfSecret(secret: KubeObject): string[] {
  const decode = (encoded: string): string =>
    new TextDecoder().decode(Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0)));
  const encoded = Object.values((secret as Secret).data ?? {});
  return [secret.metadata.uid, ...encoded, ...encoded.map(decode)];
}

export function secretsIn(given: Map<string, Outputs>): string[] {
  return [...new Set([...given.values()].flatMap(({ secrets = [] }) => secrets))];
}

/** The outcome of a step that was given these secrets, as status may show it. Later steps still get the real outputs. */
export function withoutSecrets(outcome: Outcome, secrets: string[], before: StepStatus | undefined): Outcome {
  if (secrets.length === 0) return outcome;
  // A message that was cut short may end in the first part of one.
  const hide = (verdict: ConditionState): ConditionState => ({
    ...verdict,
    message: redact(verdict.message, secrets).replace(/(?<!\S)\S*…/g, '…'),
  });
  const outputs = outcome.outputs && concealed(outcome.outputs, secrets, before);
  const { run, passed } = outcome.record;
  // A copy that status has already may be the only one left.
  const isStored = before?.passed?.name === passed?.name && before?.passed?.values !== undefined;
  const record = {
    ...outcome.record,
    ...(run?.result && { run: { ...run, result: hide(run.result) } }),
    ...(passed && outputs?.secretDigest && !isStored && { passed: { ...passed, values: undefined } }),
  };
  return { ...outcome, submitted: hide(outcome.submitted), health: hide(outcome.health), outputs, record };
}

function concealed(outputs: Outputs, secrets: string[], before: StepStatus | undefined): Outputs {
  const text = JSON.stringify(outputs.values);
  // After a Secret has changed, outputs can still hold its old value, which nobody knows any more.
  const wereHidden = before?.outputs?.some(({ preview }) => preview === SECRET_PREVIEW);
  if (!outputs.secretDigest && !wereHidden && redact(text, secrets) === text) return outputs;
  const secretDigest = outputs.secretDigest ?? saltedDigest(outputs.values, secrets);
  return { ...outputs, secretDigest, secrets: [...secrets, ...(outputs.secrets ?? [])] };
}
