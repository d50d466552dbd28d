// The prompts of a manifest's `flow`, free of any terminal or page.
export { coerce } from './check.js';
export * from './fields.js';
export * from './model.js';
export { readPasswordRules } from './passwords.js';
export { KEY_PATTERN, readFlow } from './read.js';
export { answerText, type Outcome, runFlow, type Turn } from './run.js';
export { setAt, typedValue } from './settings.js';
export { variablesIn } from './variables.js';
