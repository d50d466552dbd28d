// `windlass/provisioner`. Every package's process loads it, so from outside this folder it imports only types.
export { ProvisionerBase, type ProvisionerClass } from './base.js';
export type { Mediator, SettingsApi, WebService } from './components.js';
export { readBoolean } from './questions.js';
export { Refusal } from './refusal.js';
export { TestApp, type TestAppOptions } from './test-app.js';
export type {
  Action,
  Answer,
  AppAddress,
  AppDocument,
  AppQuery,
  Credentials,
  FoundApp,
  Link,
  Manifest,
  ObjectName,
  ProvisionerSpec,
  Question,
  Route,
  SecretOptions,
} from './types.js';
