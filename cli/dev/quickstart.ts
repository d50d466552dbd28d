import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { findCondition } from '../../api/conditions.js';
import type { ResourceManifest } from '../../api/workflows.js';
import { type Verdict, verdictOn } from '../../plan/verdict.js';
import type { Kube } from '../../platform/kube/client.js';
import { Reflector } from '../../platform/kube/reflector.js';
import { aborted } from '../../platform/time.js';
import { EXAMPLES } from '../../sdk/own-package.js';

/** Applies and deletes examples/quickstart, and prints each change of every AppDeployment beside it. */
export class Quickstart {
  readonly #manifests: ResourceManifest[];
  readonly #reflector: Reflector<AppDeployment>;
  #onChange: () => void = () => undefined;

  constructor(
    private readonly kube: Kube,
    namespace: string,
    private readonly signal: AbortSignal,
  ) {
    const folder = join(EXAMPLES, 'quickstart');
    this.#manifests = readdirSync(folder)
      .filter((file) => file.endsWith('.yaml'))
      .map((file) => parse(readFileSync(join(folder, file), 'utf8')) as ResourceManifest)
      .map((manifest) => ({ ...manifest, metadata: { ...manifest.metadata, namespace } }));
    this.#reflector = new Reflector(kube, appDeployments, {
      namespace,
      onChange: (before, after) => {
        if (progressLine(before) !== progressLine(after)) console.log(progressLine(after) ?? goneLine(before));
        this.#onChange();
      },
    });
    void this.#reflector.run(signal);
  }

  /** Leaves alone what an earlier run made, and the user may have edited. Resolves to whether all are Ready. */
  async apply(): Promise<boolean> {
    for (const manifest of this.#manifests) {
      // As kubectl's own field manager, so that a later `kubectl apply` of the same file is an ordinary edit.
      if (!(await this.kube.get(appDeployments, manifest.metadata)))
        await this.kube.apply(appDeployments, manifest, 'kubectl');
    }
    // One that the watch has not seen yet is on its way, and not gone.
    const resultOf = (app: AppDeployment | undefined): Verdict['result'] =>
      app ? verdictOn(app, 'ready', (name) => this.#reflector.get({ ...app.metadata, name })).result : 'pending';
    const isUp = (app: AppDeployment | undefined): boolean => resultOf(app) === 'succeeded';
    await this.#until((apps) => apps.every(isUp) || apps.map(resultOf).includes('failed'));
    return this.#apps().every(isUp);
  }

  async delete(): Promise<void> {
    for (const { metadata } of this.#manifests) await this.kube.delete(appDeployments, metadata);
    await this.#until((apps) => apps.every((app) => app === undefined));
  }

  #apps(): (AppDeployment | undefined)[] {
    return this.#manifests.map(({ metadata }) => this.#reflector.get(metadata));
  }

  async #until(holds: (apps: (AppDeployment | undefined)[]) => boolean): Promise<void> {
    const reached = new Promise<void>((resolve) => {
      this.#onChange = () => holds(this.#apps()) && resolve();
      this.#onChange();
    });
    await Promise.race([reached, aborted(this.signal)]);
    this.signal.throwIfAborted();
  }
}

function progressLine(app: AppDeployment | undefined): string | undefined {
  const ready = app && findCondition(app, 'Ready');
  if (!app || !ready) return undefined;
  const outputs = Object.entries(app.status?.outputs ?? {}).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const detail = ready.status === 'True' && outputs.length > 0 ? outputs.join(' ') : ready.message;
  return row(app, app.status?.phase ?? '', detail);
}

function goneLine(app: AppDeployment | undefined): string {
  return row(app, 'Gone', '');
}

function row(app: AppDeployment | undefined, phase: string, detail: string): string {
  return `  ${app?.metadata.name.padEnd(10)} ${phase.padEnd(10)} ${detail.replace(/\p{Cc}/gu, ' ')}`.trimEnd();
}
