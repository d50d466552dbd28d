// What the gateway routes by: each System's status, with the specs of the versions that it lists.
import { EventEmitter } from 'node:events';
import { baggageOf, type GatewayProgress } from '../api/gateway.js';
import type { System, VersionRecord } from '../api/system.js';
import type { SystemDeployment } from '../api/system-deployment.js';
import { usesOf } from '../plan/system/components.js';
import { isLive, versionLabel } from '../plan/system/situation.js';
import { routePrefix } from '../plan/system/validate.js';
import { keyOf } from '../platform/kube/reflector.js';

export interface AppRoutes {
  baggage: string;
  /** From a component's name to `<namespace>/<Deployment>`. */
  backends: Map<string, string>;
  /** What its keys in the state store begin with, if it has one. */
  statePrefix?: string;
}

interface Content {
  apps: Map<string, AppRoutes>;
  /** Longest first. */
  routes: { prefix: string; component: string; app: AppRoutes }[];
}

export interface VersionRoutes {
  record: VersionRecord;
  /** Absent while its SystemDeployment has not been seen. */
  content?: Content;
  /** How many requests are under way. The same object for as long as the version is listed. */
  load: { requests: number };
}

export interface SystemRoutes {
  /** `<namespace>/<name>`. */
  id: string;
  system: System;
  /** By label. */
  versions: Map<string, VersionRoutes>;
}

function compile(id: string, version: SystemDeployment): Content {
  const content: Content = { apps: new Map(), routes: [] };
  for (const [name, { adapters = {} }] of Object.entries(version.spec.apps)) {
    const uses = usesOf(version).filter((use) => use.app === name);
    // No name holds a colon, so no key of one scope can be spelled in another.
    const scope = adapters.stateStore?.scope === 'Version' ? version.spec.version : '';
    const app: AppRoutes = {
      baggage: baggageOf({ system: id, version: version.spec.version, app: name }),
      backends: new Map(uses.map((use) => [use.name, `${version.metadata.namespace}/${use.deployment}`])),
      statePrefix: adapters.stateStore && `windlass:${id}:${name}:${scope}:`,
    };
    content.apps.set(name, app);
    for (const { pathPrefix, component } of adapters.http ?? [])
      content.routes.push({ prefix: routePrefix(pathPrefix), component, app });
  }
  content.routes.sort((a, b) => b.prefix.length - a.prefix.length);
  return content;
}

function hostsOf({ system: { status } }: SystemRoutes): string[] {
  return [status?.defaultHost, status?.host].filter((host) => host !== undefined);
}

/** A System's routes are replaced whole, so a request sees one release or the next and nothing between. */
export class RouteTable extends EventEmitter<{ change: [] }> {
  readonly byId = new Map<string, SystemRoutes>();
  readonly byHost = new Map<string, SystemRoutes>();
  readonly #byUid = new Map<string, SystemRoutes>();
  readonly #specs = new Map<string, SystemDeployment>();

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  setSystem(before: System | undefined, after: System | undefined): void {
    const earlier = before && this.byId.get(keyOf(before.metadata));
    if (earlier) {
      this.byId.delete(earlier.id);
      this.#byUid.delete(earlier.system.metadata.uid);
      for (const host of hostsOf(earlier)) if (this.byHost.get(host) === earlier) this.byHost.delete(host);
    }
    if (after) {
      const routes = this.#build(after, earlier);
      this.byId.set(routes.id, routes);
      this.#byUid.set(after.metadata.uid, routes);
      for (const host of hostsOf(routes)) this.byHost.set(host, routes);
    }
    this.emit('change');
  }

  setVersion(before: SystemDeployment | undefined, after: SystemDeployment | undefined): void {
    if (before) this.#specs.delete(before.metadata.uid);
    if (!after) return;
    this.#specs.set(after.metadata.uid, after);
    const system = this.byId.get(`${after.metadata.namespace}/${after.spec.system}`)?.system;
    if (system && !before) this.setSystem(system, system);
  }

  progress(uid: string): GatewayProgress {
    const routes = this.#byUid.get(uid);
    const versions = [...(routes?.versions.values() ?? [])];
    const isWhole = versions.every(({ record, content }) => content ?? record.state !== 'Publishing');
    return {
      revision: (isWhole ? routes?.system.status?.routes?.revision : undefined) ?? 0,
      busy: versions.filter(({ load }) => load.requests > 0).map(({ record }) => record.version),
    };
  }

  #build(system: System, earlier: SystemRoutes | undefined): SystemRoutes {
    const id = keyOf(system.metadata);
    const versions = new Map<string, VersionRoutes>();
    for (const record of system.status?.versions ?? []) {
      const label = versionLabel(record.version);
      const known = earlier?.versions.get(label);
      const spec = this.#specs.get(record.uid);
      // What is compiled outlasts a SystemDeployment that is deleted by force.
      const kept = known?.record.digest === record.digest ? known?.content : undefined;
      const isOwn = spec !== undefined && spec.metadata.namespace === system.metadata.namespace;
      const content = isLive(record) ? (kept ?? (isOwn ? compile(id, spec) : undefined)) : undefined;
      versions.set(label, { record, content, load: known?.load ?? { requests: 0 } });
    }
    return { id, system, versions };
  }
}
