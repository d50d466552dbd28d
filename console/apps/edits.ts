// What a package's component may do to its App.
import type { AppDocument, AppSpec } from '../../api/app.js';
import { canonicalJson } from '../../api/digest.js';
import { pinnedServices } from '../../plan/app/spec.js';
import { withoutUnset } from '../../provisioners/host/index.js';
import { isMapping, own } from '../../sdk/flow/index.js';
import { HttpError } from '../server/problems.js';

/** Each of these would reach beyond the App: to other code, to any Secret, or to other namespaces. */
const FIXED: Record<string, (app: AppDocument) => unknown> = {
  'the packages that its App runs': (app) => pinnedServices(app),
  'spec.answersSecret': ({ spec }) => spec.answersSecret ?? null,
  'spec.allowCallsFrom': ({ spec }) => spec.allowCallsFrom ?? null,
};

/** The App with the spec that a component has made. Its name, namespace and labels are not the component's to give. */
export function withEditedSpec(app: AppDocument, spec: AppSpec): AppDocument {
  const edited = { ...app, spec: withoutUnset(spec) };
  for (const [what, read] of Object.entries(FIXED)) {
    if (canonicalJson(read(app)) !== canonicalJson(read(edited))) {
      throw new HttpError(403, `A package's component may not change ${what}.`);
    }
  }
  return edited;
}

/** RFC 7386. */
export function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isMapping(patch)) return patch;
  const before = isMapping(target) ? target : {};
  const changed = Object.entries(patch).map(([key, value]) => [key, mergePatch(own(before, key), value)] as const);
  return Object.fromEntries(
    [...new Map([...Object.entries(before), ...changed])].filter(([key]) => patch[key] !== null),
  );
}
