// Secret answers. Each set is a Secret of its own, so a change is an edit of the spec, and a rollback finds the old one.
import { randomBytes } from 'node:crypto';
import type { App, AppDocument } from '../api/app.js';
import { canonicalJson } from '../api/digest.js';
import { LABEL } from '../api/labels.js';
import { ownerMarks, subdomain } from '../api/names.js';
import { secrets } from '../api/objects.js';
import { UserError } from '../platform/errors.js';
import type { Kube } from '../platform/kube/client.js';
import { decodeSecret } from '../platform/kube/secrets.js';

/** The role label of a Secret that `saveAnswers` made. */
export const ANSWERS_ROLE = 'answers';
const OUR_NAME = /-answers-[0-9a-f]{8}$/;

/** Undefined if the App names a Secret that does not exist. */
export async function findAnswers(kube: Kube, app: App | AppDocument): Promise<Record<string, string> | undefined> {
  const name = app.spec.answersSecret;
  if (!name) return {};
  const secret = await kube.get(secrets, { namespace: app.metadata.namespace, name });
  return secret && decodeSecret(secret);
}

export async function readAnswers(kube: Kube, app: App | AppDocument): Promise<Record<string, string>> {
  return (await findAnswers(kube, app)) ?? {};
}

/**
 * Resolves to the value for `spec.answersSecret`: the present one if nothing has changed, and none without answers.
 * Throws a UserError rather than detach the App from a Secret of the user's own.
 */
export async function saveAnswers(
  kube: Kube,
  app: App | AppDocument,
  answers: Record<string, string>,
): Promise<string | undefined> {
  const present = await readAnswers(kube, app);
  const { answersSecret } = app.spec;
  if (canonicalJson(present) === canonicalJson(answers)) return answersSecret;
  if (answersSecret && !OUR_NAME.test(answersSecret)) {
    const keys = Object.keys({ ...present, ...answers }).filter((key) => present[key] !== answers[key]);
    throw new UserError(
      `The secret answers are in your own Secret ${answersSecret}. Set ${keys.join(', ')} there, or remove spec.answersSecret.`,
    );
  }
  if (Object.keys(answers).length === 0) return undefined;
  const { namespace, name: owner } = app.metadata;
  const { labels, annotations } = ownerMarks({ kind: 'App', name: owner });
  const name = subdomain(owner, `-answers-${randomBytes(4).toString('hex')}`);
  const metadata = { namespace, name, labels: { ...labels, [LABEL.role]: ANSWERS_ROLE }, annotations };
  await kube.create(secrets, { metadata, immutable: true, stringData: answers });
  return name;
}
