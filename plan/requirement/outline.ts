import { blueprints } from '../../api/blueprint.js';
import type { Requirement } from '../../api/requirement.js';
import { summaryOfApplication } from '../operation/outline.js';
import { type Outliner, pointerTo } from '../outline.js';
import { blueprintOf } from './identity.js';

export const requirementOutliner: Outliner<Requirement> = {
  steps: ({ status }) =>
    (status?.applications ?? []).map((application) => ({
      name: application.name,
      ...summaryOfApplication(application, false),
      after: application.dependencies ?? [],
      objects: [],
    })),
  writtenAfter(requirement) {
    const at = blueprintOf(requirement);
    return at ? [pointerTo(blueprints, at)] : [];
  },
};
