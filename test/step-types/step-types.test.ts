// One file, so that both types share the team's worker. It uses ../support/feature.js through the files below.
import { manifests } from './manifests.js';
import { workflows } from './workflows.js';

manifests();
workflows();
