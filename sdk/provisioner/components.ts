// What a package's web components are given in the console. The names are those of the original format.
import type { AppDocument, ProvisionerSpec } from '../../api/app.js';

/** For `<prefix>-install-main` and `<prefix>-uninstall-main`, which edit the spec in place. */
export interface Mediator {
  applicationSpec: AppDocument;
  /** What is put here goes into the App's Secret. */
  secrets: Record<string, string>;
  /** By default the spec of the component's own provisioner. */
  getServiceSpec(name?: string): ProvisionerSpec | undefined;
  /** Adds pages, as tags or elements, after the present one. */
  appendFlow(...pages: (string | object)[]): void;
}

export type WebService = Record<
  'find' | 'get' | 'create' | 'update' | 'patch' | 'remove',
  (...args: unknown[]) => Promise<unknown>
>;

/** For `<prefix>-settings-main`. */
export interface SettingsApi {
  readonly manifest: AppDocument;
  /** The name under which the component's provisioner runs. */
  readonly serviceName: string;
  /** Told at once, and of every change. Gives the way to stop. */
  watchManifest(listener: (manifest: AppDocument) => void): () => void;
  /** A JSON merge patch of `spec`. */
  patchManifest(patch: { spec: object }): Promise<AppDocument>;
  /** `createService('choices').find()` calls the declared method `choices.find`. */
  createService(name: string): WebService;
  call(method: string, ...args: unknown[]): Promise<unknown>;
}
