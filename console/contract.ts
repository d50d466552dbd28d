// What the server and the page say to each other. Types only, so that the page can import it.
import type { App, AppDocument } from '../api/app.js';
import type { Difference, HistoryEntry, ObjectRef } from '../api/workflows.js';
import type { Node } from '../inspect/tree.js';
import type { RemovalEffects } from '../plan/app/data.js';
import type { StatusSummary, State } from '../plan/outline.js';
import type { Verdict } from '../plan/verdict.js';
import type { EditionChoice } from '../sdk/catalog/choices.js';
import type { Answer, Choice, Question } from '../sdk/flow/model.js';
import type { Action } from '../sdk/provisioner/types.js';

export type { Action, Answer, App, AppDocument, Difference, Node, StatusSummary, State };

/** The body of every answer that is not a success. */
export interface Problem {
  cause: 'token' | 'away' | 'forbidden' | 'missing' | 'refused' | 'fault';
  message: string;
}

export interface Session {
  server: string;
  /** Where an App is installed unless another namespace is chosen. */
  namespace: string;
}

export type Ref = Pick<ObjectRef, 'kind' | 'namespace' | 'name'>;

/** One object in the overview. */
export interface Row extends Ref, StatusSummary {
  uid: string;
  resourceVersion: string;
  created?: string;
  suspended?: boolean;
  deleting?: boolean;
  owner?: Ref;
  /** What its owner calls it, where its name is a generated one. */
  alias?: string;
  /** Of the plan that awaits approval. */
  planSummary?: string;
  /** Objects of its kind that it depends on or links to, each by the addresses that it may have. */
  needs?: Ref[][];
  app?: { title: string; description?: string; interfaces: string[]; allowCallsFrom: string[] };
}

export interface Health {
  /** Every kind has been listed, or has been refused. */
  loaded: boolean;
  /** Why the cluster does not answer. The rows are then the last that were seen. */
  away?: string;
  /** Kinds that the user may watch nowhere, and only in the session's namespace. */
  forbidden: string[];
  confined: string[];
  notInstalled: string[];
}

/** One line of the overview's stream. */
export interface OverviewUpdate {
  /** `rows` is everything there is. */
  whole: boolean;
  rows: Row[];
  gone: Ref[];
  health: Health;
}

export interface StepNode extends StatusSummary {
  name: string;
  after: string[];
  /** The Windlass object that the step is, if it is one. */
  link?: Ref;
}

export interface Output {
  /** For an Operation: whose it is. */
  application?: string;
  name: string;
  value?: string;
  /** In place of a value: the Secret that holds it. */
  secret?: string;
}

export interface EventRow {
  warning: boolean;
  reason: string;
  message: string;
  time?: string;
  count: number;
}

/** A part of a page that the user's rights may not cover. */
export type OrForbidden<T> = { value: T; refusal?: undefined } | { value?: undefined; refusal: string };

export interface Detail {
  row: Row;
  /** Whether it has become Ready or, if it is being deleted, whether that is stuck. */
  result: Verdict['result'];
  message?: string;
  failure?: { message: string; undo?: string; undoIsFailing?: boolean };
  warnings: string[];
  steps: StepNode[];
  outputs: Output[];
  tree: OrForbidden<Node>;
  events: OrForbidden<EventRow[]>;
  versions: OrForbidden<Versions | undefined>;
  workflow?: Node['workflow'];
  url?: string;
  actions: ('retry' | 'restart' | 'rerun' | 'suspend' | 'resume')[];
  mayChange: boolean;
  approvals: OrForbidden<Approval[]>;
  /** For a Requirement. */
  environment?: { blueprint?: string; revision?: number; expiresAt?: string };
  /** Newest first. */
  history: OrForbidden<(HistoryEntry & { description: string })[]>;
}

/** A plan that waits for a person. */
export interface Approval {
  id: string;
  /** The AppDeployment that it is for, and what its Operation calls that. */
  ref: Ref;
  application?: string;
  summary?: string;
  since: string;
  hasLog: boolean;
  /** From the last spec that succeeded. Absent if there is none, or if the user may not read it. */
  differences?: Difference[];
  /** Why it is to run, if not for an edit. */
  cause?: string;
  mayApprove: boolean;
}

/** A Blueprint that a namespace may order. */
export interface Offered {
  /** As `namespace/name`. */
  blueprint: string;
  description?: string;
  ttlLimit?: string;
  fields: Field[];
}

/** What is wrong with an order. Nothing has been ordered unless all three are empty. */
export interface OrderProblems {
  fields: { name?: string; ttl?: string };
  parameters: Record<string, string>;
  others: string[];
}

export interface RollbackPreview {
  generation: number;
  differences: Difference[];
  warnings: string[];
}

export interface Log {
  job?: string;
  parts: LogPart[];
}

export interface LogPart {
  /** The step that it is from. */
  title: string;
  failed: boolean;
  text: string;
  /** Earlier output was left out. */
  truncated?: boolean;
  pod?: string;
  container?: string;
  provisioner?: string;
}

export interface Versions {
  system: Ref & { uid: string };
  mayRelease: boolean;
  suspended: boolean;
  /** What `spec.release` asks for, while that has not happened. Without a version, it asks that none be released. */
  request?: { version?: string };
  /** Oldest first. */
  versions: (StatusSummary & { version: string; ref: Ref; url?: string; released: boolean; requested: boolean })[];
  /** How many older versions are left out. */
  omitted: number;
  /** Each has one cell for each version. Cells with one Deployment are one running component. */
  components: { apps: string[]; name: string; cells: (Cell | null)[] }[];
}

export interface Cell {
  deployment: string;
  image: string;
  /** The version that brought it. Absent if it does not run for this version. */
  from?: string;
  /** The live versions that use it. */
  users: number;
}

export interface Catalog {
  entries: {
    appId: string;
    title: string;
    summary?: string;
    description?: string;
    category?: string;
    keywords: string[];
    /** The first is the default. */
    editions: EditionChoice[];
  }[];
  problems: string[];
}

/** An App as it is to be written. `secrets` holds only what was typed in this page, never what the cluster has. */
export interface Draft {
  app: AppDocument;
  secrets: Record<string, string>;
  /** The secret answers in the cluster that no question asks for any more. */
  dropped?: string[];
}

/** The first page of an install. */
export type Order = Record<'appId' | 'name' | 'namespace' | 'edition', string>;

/** How an install begins, or what is wrong with the fields of its order. */
export type NewDraft =
  | { draft: Draft; pages: Page[]; warnings: string[]; keptData?: string; problems?: undefined }
  | { problems: Partial<Order> };

/** One provisioner's part of a wizard, or of the settings. */
export interface Page {
  service: string;
  package: string;
  /** Where its browser code runs, and the tags that its component may have. */
  component?: { frame: string; tags: string[] };
  /** Why the package cannot be loaded on this machine. */
  unavailable?: string;
}

export interface Field extends Pick<Question, 'name' | 'type' | 'message' | 'section' | 'min' | 'max' | 'maxLength'> {
  required: boolean;
  choices?: Choice[];
  hint?: string;
  value?: Answer;
  problem?: string;
}

export interface Form {
  fields: Field[];
  /** Which fields there are depends on the answers, and is cheap to ask again. */
  reactive: boolean;
  /** With the answers in it, once they were submitted and accepted. */
  draft?: Draft;
  warnings: string[];
}

export interface InstalledData {
  /** Each generated password, with the command that prints it. The values never reach the browser. */
  passwords: { key: string; command: string }[];
  /** What a removal does with "Keep the data", and without. */
  keeping: RemovalEffects;
  deleting: RemovalEffects;
}

export interface Installed {
  app: App;
  row: Row;
  /** Those of its Ingresses. One is served once an ingress controller has given it an address. */
  addresses: { url: string; served: boolean }[];
  mayChange: boolean;
  mayRemove: boolean;
  /** Why nothing that is changed here would be carried out. */
  unwatched?: string;
}
