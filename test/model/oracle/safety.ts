// The rules of docs/safe-changes.md. They hold whoever wins a race, so this oracle can judge requests that do not wait.
import { Violation } from './log.js';

/** What stays the same for one application throughout a case. `app` is its identity, which a rename does not change. */
export interface Settings {
  approval: 'Never' | 'Updates' | 'Always';
  hasPlan: boolean;
  drift?: 'Report' | 'Repair';
  deletionPolicy: 'Teardown' | 'Retain' | 'Protect';
  group?: string;
  needs: string[];
}

export type Role = 'plan' | 'provision' | 'teardown';

export type SafetyEntry =
  | { is: 'start'; app: string; role: Role; version: number; stepId: string; pod: string }
  | { is: 'end'; pod: string; succeeded: boolean; changes?: boolean }
  | { is: 'approve'; app: string; version: number }
  | { is: 'rerun' | 'unprotect'; app: string }
  /** An edit that its AppDeployment has at once, made while nothing was about to start. */
  | { is: 'supersede'; app: string }
  /** The whole Operation has been Ready, so no rollback of it is due. */
  | { is: 'settled' };

type Start = Extract<SafetyEntry, { is: 'start' }>;

class Thing {
  /** The version in effect. A provision that fails leaves none. */
  version?: number;
  /** The versions that have succeeded since it was last torn down, oldest first. */
  good: number[] = [];
  /** One entry for each provision that may start, with its version. */
  passes: number[] = [];
  /** Reasons to provision the version in effect again. */
  causes = 0;
  hasFailed = false;
  isUnprotected = false;
  readonly steps = new Set<string>();
}

export class SafetyOracle {
  readonly things = new Map<string, Thing>();
  readonly #live = new Map<string, Start>();
  #mayRollBack = false;

  constructor(
    private readonly settings: Record<string, Settings>,
    private readonly limits: Record<string, number>,
    private readonly isOperation: boolean,
  ) {
    for (const app of Object.keys(settings)) this.things.set(app, new Thing());
  }

  record(entry: SafetyEntry) {
    if (entry.is === 'start') return this.#start(entry);
    if (entry.is === 'end') return this.#end(entry);
    if (entry.is === 'settled') return void (this.#mayRollBack = false);
    const thing = this.things.get(entry.app);
    if (entry.is === 'approve') thing.passes.push(entry.version);
    if (entry.is === 'supersede') thing.passes = [];
    if (entry.is === 'rerun') thing.causes++;
    if (entry.is === 'unprotect') thing.isUnprotected = true;
  }

  isFull(group: string) {
    return (
      [...this.#live.values()].filter(({ app }) => this.settings[app].group === group).length >= this.limits[group]
    );
  }

  #start(pod: Start) {
    const { app, role } = pod;
    const { group, deletionPolicy } = this.settings[app];
    const thing = this.things.get(app);
    if (group && this.isFull(group))
      throw new Violation('limit', `a pod of ${app} started while group ${group} was full`);
    if ([...this.#live.values()].some((other) => other.app === app))
      throw new Violation('order', `a ${role} pod of ${app} started beside another of its pods`);
    this.#live.set(pod.pod, pod);
    if (role === 'teardown' && deletionPolicy !== 'Teardown' && thing.good.length > 0 && !thing.isUnprotected)
      throw new Violation('protection', `${app} was torn down, although its deletionPolicy is ${deletionPolicy}`);
    if (role === 'provision' && !thing.steps.has(pod.stepId)) this.#beginProvision(pod, thing);
  }

  #beginProvision({ app, version, stepId }: Start, thing: Thing) {
    const { approval } = this.settings[app];
    thing.steps.add(stepId);
    const isOwnUndo = thing.hasFailed && version === thing.good.at(-1);
    if (isOwnUndo || (this.#mayRollBack && thing.good.includes(version))) return;
    if (version === thing.version && thing.causes-- <= 0)
      throw new Violation('count', `version ${version} of ${app} was provisioned again, although nothing asked for it`);
    if (approval === 'Never' || (approval === 'Updates' && thing.good.length === 0)) return;
    if (!thing.passes.includes(version))
      throw new Violation('approval', `version ${version} of ${app} was provisioned without an approval of its own`);
    thing.passes.splice(thing.passes.indexOf(version), 1);
  }

  #end({ pod, succeeded, changes }: Extract<SafetyEntry, { is: 'end' }>) {
    const { app, role, version } = this.#live.get(pod);
    const thing = this.things.get(app);
    this.#live.delete(pod);
    this.#mayRollBack ||= this.isOperation && !succeeded;
    if (role === 'provision') {
      Object.assign(thing, { version: succeeded ? version : undefined, hasFailed: !succeeded });
      if (succeeded) thing.good.push(version);
    } else if (role === 'teardown' && succeeded) {
      Object.assign(thing, { version: undefined, good: [], hasFailed: false });
    } else if (role === 'plan' && succeeded) {
      // A plan with nothing pending is a check for drift, and approves nothing.
      const isPending = version !== thing.version || thing.causes > 0;
      if (!changes && isPending) thing.passes.push(version);
      if (changes && this.settings[app].drift === 'Repair') thing.causes++;
    }
  }
}
