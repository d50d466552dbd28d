// What the manager and a package's process say to each other: one JSON value a line, on descriptor 3.
import type { Action, AppDocument, Context, Host, Link } from '../../sdk/provisioner/types.js';
import type { ProvisionerError } from './errors.js';

export const CHANNEL_FD = 3;

export type Task =
  /** `inquire` and `apply` both include validate. What that throws is ignored if the action is unrefusable. */
  | { to: 'inquire' | 'validate' | 'apply'; action: Action; unrefusable?: boolean }
  | { to: 'call'; method: string; args: unknown[] }
  | { to: 'offerLink'; link: Link };

export interface Inquired {
  app: AppDocument;
  secrets: Record<string, string>;
}

export interface Manager extends Host {
  /** Validate has passed, and apply begins once this resolves. */
  validated(): Promise<void>;
}

/** The first line that the process reads. */
export interface Invocation {
  entry: string;
  context: Context;
  task: Task;
}

export type Reply = { id: number; value?: unknown; error?: { message: string; refused: boolean } };

export type Message =
  | { id: number; method: keyof Manager; args: unknown[] }
  | { result: { value?: unknown } }
  /** `of` is the request whose error the package let through. */
  | { failure: { how: ProvisionerError['how']; message: string; of?: number } };
