// What people are told of an App's data before it is deleted, kept or taken over. The command line and the console share it.
import type { App, AppAddress } from '../../api/app.js';
import { generatedSecretName } from '../../api/app-names.js';
import { isAbandoned } from '../../api/requests.js';
import { isClaim } from './objects.js';
import { isUnmanaged } from './spec.js';

/** What a namespace holds for an App's name, from this install and from earlier ones. Names only, and no values. */
export interface AppData extends AppAddress {
  claims: string[];
  /** The keys of the Secret of generated passwords. */
  passwords: string[];
  /** The keys of the secret answers, if Windlass made their Secret and so deletes it. */
  answers: string[];
  /** Claims that Kubernetes deletes with one of the App's StatefulSets, by that set's retention policy. */
  ownedClaims: string[];
  /** The user may not read all of it, so there may be more. */
  isPartial: boolean;
}

/** What a removal does. `deleted` and `kept` hold phrases, and `notes` whole sentences. */
export interface RemovalEffects {
  deleted: string[];
  kept: string[];
  notes: string[];
}

function counted(noun: string, names: string[]): string[] {
  return names.length === 0 ? [] : [`the ${noun}${names.length > 1 ? 's' : ''} ${names.join(', ')}`];
}

function passwordsOf({ name, passwords }: AppData): string[] {
  return counted('generated password', passwords).map((text) => `${text} (Secret ${generatedSecretName(name)})`);
}

/** Why the choice to keep or to delete the data does less than a person may expect, if it does. */
function describeLimit(facts: Record<'hasRun' | 'hasStored' | 'hasVolume', boolean>): string | undefined {
  if (!facts.hasRun) return 'It has installed nothing, so its removal deletes no volume and no generated password.';
  if (facts.hasVolume) return undefined;
  return facts.hasStored
    ? 'It uses no volume, so nothing that its pods have stored can be kept.'
    : 'Nothing can be kept: it has no volume and no generated password.';
}

export function removalEffects(app: App, data: AppData, keepsData: boolean): RemovalEffects {
  const { inventory = [], revision, inherited } = app.status ?? {};
  // An App that was taken over may use claims that its inventory lacks.
  const isUsed = (claim: string): boolean =>
    inherited === true || inventory.some((entry) => isClaim(entry) && entry.name === claim);
  const stored = [
    ...data.claims.map((claim) => `the volume ${claim}${isUsed(claim) ? '' : ', left by an earlier install'}`),
    ...passwordsOf(data),
    ...(data.isPartial ? ['any other volumes and generated passwords of this name, which you may not see'] : []),
  ];
  const hasRun = Boolean(revision) || inventory.length > 0;
  if (isUnmanaged(app) || isAbandoned(app)) {
    return { deleted: [], kept: stored, notes: ['No provisioner runs for this removal, so only the App itself goes.'] };
  }
  const deletesStored = hasRun && !keepsData;
  const hasSet = inventory.some(({ kind }) => kind === 'StatefulSet');
  const notes = [
    describeLimit({ hasRun, hasStored: stored.length > 0, hasVolume: hasSet || data.claims.some(isUsed) }),
    hasSet && 'Volumes that a StatefulSet made stay, unless its retention policy deletes them.',
    !deletesStored && stored.length > 0 && data.answers.length > 0 && 'Give a reinstall the same secret answers.',
  ];
  return {
    deleted: [
      ...(deletesStored ? stored : []),
      ...data.ownedClaims.map((claim) => `the volume ${claim}, which goes with its StatefulSet`),
      ...counted('secret answer', data.answers),
    ],
    kept: deletesStored ? [] : stored,
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

/** For an install under a name whose data was kept. Undefined if there is none. */
export function describeKeptData(data: AppData): string | undefined {
  const found = [...counted('volume', data.claims), ...passwordsOf(data)];
  if (found.length === 0) return undefined;
  const stale = data.claims.length > 0 ? ' A password that is stored in a volume stays as it was.' : '';
  return (
    `An earlier install of ${data.name} left ${found.join(' and ')}. This install takes that data over.${stale} ` +
    'To start afresh, choose another name, or delete the data first.'
  );
}

/** The generated passwords that no typed answer replaces, each with the command that prints it. */
export function passwordCommands({ namespace, name, passwords, answers }: AppData): { key: string; command: string }[] {
  const get = `kubectl get secret ${generatedSecretName(name)} -n ${namespace}`;
  return passwords
    .filter((key) => !answers.includes(key))
    .map((key) => ({ key, command: `${get} -o go-template='{{index .data "${key}" | base64decode}}'` }));
}
