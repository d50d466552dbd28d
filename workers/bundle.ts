import { fileURLToPath } from 'node:url';

/** Made by `npm run build`, because bundling at start-up takes seconds and hundreds of megabytes. */
export const WORKFLOW_BUNDLE = fileURLToPath(new URL('workflow-bundle.js', import.meta.url));
