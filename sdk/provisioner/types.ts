import type { AppDocument } from '../../api/app.js';

export type { AppDocument, ProvisionerSpec, Route } from '../../api/app.js';

export type Action = 'create' | 'update' | 'remove';

/** Names an object in the App's namespace. Any manifest will do. */
export interface ObjectName {
  apiVersion: string;
  kind: string;
  metadata: { name: string };
}

/** A namespaced Kubernetes object. Its namespace is the App's, and may be left out. */
export interface Manifest extends ObjectName {
  metadata: { name: string; namespace?: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  [field: string]: unknown;
}

export type Answer = string | number | boolean | string[];

export interface Question {
  /** The key of `--set key=value`. */
  name: string;
  /** By default the name. */
  message?: string;
  /** By default `input`. A `password` is an input that is not shown. A `checkbox` is set as `a,b`. */
  type?: 'input' | 'password' | 'number' | 'confirm' | 'list' | 'checkbox';
  default?: Answer;
  choices?: { name?: string; value: string | number | boolean }[];
  /** An empty answer is refused. */
  required?: boolean;
  /** Returns what is wrong with an answer, if anything is. */
  validate?: (answer: Answer) => string | undefined;
}

/** A question as a terminal gets it. `problem` says why the last answer was refused. */
export type Prompt = Omit<Question, 'validate'> & { problem?: string };

export interface AppAddress {
  name: string;
  /** By default the namespace of the App that asks. */
  namespace?: string;
}

export interface AppQuery {
  name?: string;
  namespace?: string;
  /** One that the App has as a label `system.codezero.io/interface-<name>`, or in `spec.services`. */
  interface?: string;
}

export interface FoundApp {
  name: string;
  namespace: string;
  interfaces: string[];
  ready: boolean;
}

/** What one consumer contributes to the App that it links to. */
export interface Link<Data = unknown> {
  from: { namespace: string; name: string };
  data: Data;
}

export interface SecretOptions {
  /** By default 32. */
  length?: number;
  /** By default letters and digits. */
  alphabet?: string;
}

/** For a package that brings its own Kubernetes client. What it makes that way is not recorded or removed. */
export interface Credentials {
  server: string;
  /** PEM. Absent where the system's authorities vouch for the server. */
  ca?: string;
  token: string;
}

/** All that a provisioner is told. */
export interface Context {
  app: AppDocument;
  /** The place of its spec in `spec.provisioner.services`. Absent for the App's own provisioner. */
  serviceIndex?: number;
  moduleLocation: string;
  stepId: string;
  secrets: Record<string, string>;
  links: Link[];
  /** The values of `--set`. */
  answers: Record<string, string>;
  interactive: boolean;
  caller?: { namespace: string; name: string };
  credentials?: Credentials;
}

/** All that a provisioner can ask of whatever runs it: the manager, the command line or a test. */
export interface Host {
  apply(manifest: Manifest): Promise<Manifest>;
  dryRun(manifest: Manifest): Promise<void>;
  get(object: ObjectName): Promise<Manifest | undefined>;
  list(apiVersion: string, kind: string, labels: Record<string, string>): Promise<Manifest[]>;
  delete(object: ObjectName): Promise<void>;
  waitUntilReady(object: ObjectName): Promise<Manifest>;
  generatedSecret(key: string, options: SecretOptions): Promise<string>;
  findApps(query: AppQuery): Promise<FoundApp[]>;
  call(target: AppAddress, method: string, args: unknown[]): Promise<unknown>;
  link(target: AppAddress, data: unknown): Promise<void>;
  prompt(prompt: Prompt): Promise<Answer | undefined>;
  /** Says that `--set` of this name was understood. */
  answered(name: string): Promise<void>;
  progress(message: string): Promise<void>;
  warn(message: string): Promise<void>;
}
