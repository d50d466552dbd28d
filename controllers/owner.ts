import type { Client } from '@temporalio/client';
import { alreadySays, clipMessage, conditionsFor, type Report } from '../api/conditions.js';
import { canonicalJson } from '../api/digest.js';
import type { Reach } from '../api/families.js';
import { homeOf, type Kind, type Managed } from '../api/kind.js';
import { FINALIZER } from '../api/labels.js';
import { contentName } from '../api/names.js';
import type { Receiver } from '../api/notifications.js';
import { events } from '../api/objects.js';
import type { ProviderSettings } from '../api/provider.js';
import { type Reason, REASONS } from '../api/kinds.js';
import type { CommonStatus } from '../api/schema.js';
import type { WorkflowTarget } from '../api/step-types.js';
import { timestamp } from '../api/text.js';
import type { Hint, ObjectRef } from '../api/workflows.js';
import { recordOutcome } from '../plan/history.js';
import { keptLogsOf } from '../plan/kept-logs.js';
import { queueNotifications, unsentOf } from '../plan/notifications.js';
import type { Kube } from '../platform/kube/client.js';
import { keepIfLarge } from '../platform/kube/copies.js';
import type { PremiseFence } from '../platform/kube/fence.js';
import type { Logger } from '../platform/log.js';
import type { HostSettings } from '../provisioners/host/settings.js';
import { NO_EFFECTS } from './effects.js';
import type { Journal } from './journal.js';
import { pruneLogs } from './kept-logs.js';
import { handOverNotifications } from './notifications.js';
import type { Prober } from './prober.js';
import type { SystemSettings } from './system/settings.js';
import { Waits } from './waits.js';

export interface ActivitySettings extends Reach, HostSettings, SystemSettings {
  providers: ProviderSettings;
  /** Whether applyResource and deleteResource accept cluster-scoped kinds. */
  allowClusterScoped: boolean;
  /** The address of the Temporal UI. */
  temporalUi?: string;
  receivers?: Receiver[];
  workflowTargets?: WorkflowTarget[];
  /** Windlass's own namespace. */
  leaseNamespace?: string;
}

/** The least that it takes to act on an object. `windlass app --direct` has no more. */
export interface OwnerContext {
  kube: Kube;
  temporal?: Client;
  settings: HostSettings & Pick<ActivitySettings, 'receivers'>;
  log: Logger;
  run: NonNullable<CommonStatus['workflow']>;
  /** What came with the run's last wake-up. */
  hint?: Hint;
  /** Only a worker has one. */
  prober?: Prober;
  journal?: Journal;
  /** It may write status and Windlass's own records, and nothing else. */
  isLook?: boolean;
  /** Where `kube` lets no effect through, the same client for status. */
  records?: Kube;
  /** What was read of shared objects such as templates, by this look or by the one that found this step due. */
  reads?: Map<string, unknown>;
}

export interface ControllerContext extends OwnerContext {
  temporal: Client;
  settings: ActivitySettings;
}

/**
 * One object as an activity read it, and the one way to write it. Changes to `status` are a draft until they are saved.
 * Every write to it names the version that was read, and every write to another object passes a fence that checks the
 * same, so an activity that has been overtaken fails instead of doing harm.
 */
export class Owner<T extends Managed = Managed, C extends OwnerContext = ControllerContext> {
  /** For effects. In a look, a write through it throws EffectDue. */
  readonly kube: Kube;
  /** For what Windlass keeps about its work beside this status: revisions, claims and marks. A look may write these. */
  readonly records: Kube;
  /** For writes that name this object's version, which the API server checks itself, and for Events. */
  readonly unfenced: Kube;
  readonly temporal: C['temporal'];
  readonly settings: C['settings'];
  readonly log: Logger;
  readonly run: ControllerContext['run'];
  readonly hint: Hint | undefined;
  readonly reads: Map<string, unknown> | undefined;
  readonly ref: ObjectRef;
  readonly status: NonNullable<T['status']>;
  readonly waits: Waits;
  onSaved?: () => void;
  #saved: string;
  #savedLogs: string;

  constructor(
    readonly kind: Kind<T>,
    readonly object: T,
    { kube, records = kube, isLook, temporal, settings, log, run, hint, reads, prober }: C,
    readonly fence?: PremiseFence,
  ) {
    this.unfenced = records;
    this.records = fence ? records.behind(fence) : records;
    this.kube = isLook ? this.records.behind(NO_EFFECTS) : this.records;
    this.temporal = temporal;
    this.settings = settings;
    this.log = log;
    this.run = run;
    this.hint = hint;
    this.reads = reads;
    this.waits = new Waits(run.id, prober);
    const { namespace, name, uid } = object.metadata;
    this.ref = { kind: kind.kind, namespace, name, uid };
    // The original App's status is a bare phase.
    if (typeof object.status === 'string') object.status = { phase: object.status };
    this.status = object.status ??= {};
    this.#saved = canonicalJson(this.status);
    this.#savedLogs = canonicalJson(keptLogsOf(this.status));
  }

  /** The namespace of what is made for this object. */
  get home(): string | undefined {
    return homeOf(this.object);
  }

  /** The address of an object in `home`. */
  beside(name: string): { namespace?: string; name: string } {
    return { namespace: this.home, name };
  }

  async save(): Promise<void> {
    if (canonicalJson(this.status) === this.#saved) return;
    this.status.workflow = this.run;
    const logs = canonicalJson(keptLogsOf(this.status));
    // First, because after this write the object may be settled, and then nothing would come back for them after a crash.
    if (logs !== this.#savedLogs) await pruneLogs(this);
    // The server keeps the managed fields that it has when it is sent none.
    const object = { ...this.object, metadata: { ...this.object.metadata, managedFields: undefined } };
    const { metadata } = await this.#write(() => this.unfenced.replace(this.kind, object, 'status'));
    this.object.metadata.resourceVersion = metadata.resourceVersion;
    this.#saved = canonicalJson(this.status);
    this.#savedLogs = logs;
    this.onSaved?.();
  }

  /** Saves the draft with this as its phase and conditions. What is new is also logged and made an Event. */
  async report(report: Report): Promise<void> {
    const isNews = !alreadySays(this.object, report);
    this.status.conditions = conditionsFor(this.object, report, timestamp(Date.now()));
    this.status.phase = report.phase;
    this.status.blockedBy = this.waits.blockers;
    this.status.observedGeneration = this.object.metadata.generation;
    if (report.state === 'reconciling') this.status.workflow = this.run;
    recordOutcome(this.object, report);
    queueNotifications(this.object, report, this.settings.receivers ?? []);
    await this.save();
    if (isNews) this.announce(report.reason, report.message);
    await this.notify();
  }

  /** Sends what status has on record as unsent. */
  async notify(): Promise<void> {
    if (!this.temporal || unsentOf(this.object).length === 0) return;
    await handOverNotifications(this.temporal, this.object);
    await this.save();
  }

  /** Events are best effort: nothing waits for one, and a terminating namespace refuses them. */
  announce(reason: Reason, text: string): void {
    const message = clipMessage(text);
    this.log[REASONS[reason] === 'Warning' ? 'warn' : 'info']({ reason }, message);
    const { namespace = 'default', uid } = this.ref;
    const now = timestamp(Date.now());
    const occasion = [uid, this.object.metadata.generation, this.status.jobCounts, reason, message];
    const event = {
      metadata: { namespace, name: contentName(this.ref, occasion) },
      involvedObject: { ...this.ref, apiVersion: this.kind.apiVersion },
      type: REASONS[reason],
      reason,
      message,
      source: { component: 'windlass' },
      firstTimestamp: now,
      lastTimestamp: now,
      count: 1,
    };
    this.unfenced.create(events, event).catch((error: unknown) => this.log.debug({ err: error }, 'Event not recorded'));
  }

  /** Adds the finalizer, and these annotations. */
  async guard(annotations: Record<string, string> = {}): Promise<void> {
    const { finalizers = [], annotations: present = {}, deletionTimestamp } = this.object.metadata;
    const missing = Object.entries(annotations).filter(([key, value]) => present[key] !== value);
    if (deletionTimestamp || (finalizers.includes(FINALIZER.teardown) && missing.length === 0)) return;
    await this.#patchMetadata({
      finalizers: [...new Set([...finalizers, FINALIZER.teardown])],
      ...(missing.length > 0 && { annotations: Object.fromEntries(missing) }),
    });
  }

  async removeAnnotation(key: string): Promise<void> {
    await this.#patchMetadata({ annotations: { [key]: null } });
  }

  async removeFinalizers(): Promise<void> {
    const ours = [FINALIZER.teardown, ...this.kind.inheritedFinalizers];
    await this.#patchMetadata({ finalizers: this.object.metadata.finalizers?.filter((name) => !ours.includes(name)) });
  }

  async #patchMetadata(changes: object): Promise<void> {
    const { resourceVersion } = this.object.metadata;
    const patch = { metadata: { resourceVersion, ...changes } };
    this.object.metadata = (await this.#write(() => this.unfenced.merge(this.kind, this.ref, patch))).metadata;
  }

  /** Its success shows that the object was unchanged, which spares the fence a read. */
  async #write(request: () => Promise<T>): Promise<T> {
    const stored = await (this.fence?.confirmBy(request) ?? request());
    keepIfLarge(stored);
    return stored;
  }
}
