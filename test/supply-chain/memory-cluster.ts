// Just enough of an API server for an owner's steps, in which any write can be the last before a crash.
import { acceptRetry } from '../../plan/work.js';
import { stampSteps } from '../../controllers/stamping/look.js';

class Crash extends Error {}

export class MemoryCluster {
  readonly objects = new Map();
  #version = 0;
  #untilCrash = Infinity;

  /** `onWrite` is told of each object as it is created or changed. */
  constructor(
    readonly owner,
    private readonly onWrite: (object, isNew: boolean) => void,
  ) {}

  /** Resolves to the outcomes, unless it crashes. It can do so before and after each write, which `crashAt` counts. */
  async look(stampingOf, crashAt = Infinity) {
    this.#untilCrash = crashAt;
    const object = structuredClone(this.owner);
    const { status } = object;
    const save = () => this.#write(() => (this.owner.status = structuredClone(status)));
    acceptRetry(object, status);
    const owner = { object, status, ref: object.metadata, kube: this.#client(), save, announce: () => undefined };
    try {
      const { outcomes } = await stampSteps(owner, stampingOf(object));
      status.observedGeneration = object.metadata.generation;
      await save();
      return outcomes;
    } catch (error) {
      if (error instanceof Crash) return undefined;
      throw error;
    }
  }

  #write(change) {
    if (this.#untilCrash-- <= 0) return Promise.reject(new Crash());
    const result = structuredClone(change());
    return this.#untilCrash-- <= 0 ? Promise.reject(new Crash()) : Promise.resolve(result);
  }

  #store({ metadata, spec, ...rest }) {
    const before = this.objects.get(metadata.name);
    const resourceVersion = String(++this.#version);
    const { uid = resourceVersion, generation = 0 } = before?.metadata ?? {};
    const edits = Number(JSON.stringify(spec) !== JSON.stringify(before?.spec));
    // Every object is made in the same second.
    const system = { uid, resourceVersion, generation: generation + edits, creationTimestamp: '2030-01-01T00:00:00Z' };
    const object = structuredClone({ ...rest, metadata: { ...metadata, ...system }, spec, status: before?.status });
    this.onWrite(object, !before);
    this.objects.set(metadata.name, object);
    return object;
  }

  setStatus(object, status) {
    Object.assign(object, { status }).metadata.resourceVersion = String(++this.#version);
  }

  #client() {
    const copy = (value) => Promise.resolve(structuredClone(value));
    const client = {
      transport: { server: 'memory' },
      as: () => client,
      discover: (apiVersion, kind) => copy({ apiVersion, kind, plural: 'things', namespaced: true }),
      checkWatch: () => copy(undefined),
      get: (_resource, { name }) => copy(this.objects.get(name)),
      list: () => copy([...this.objects.values()]),
      create: (_resource, manifest) => {
        if (this.objects.has(manifest.metadata.name)) throw new Error(`${manifest.metadata.name} was created twice`);
        return client.apply(_resource, manifest);
      },
      apply: (_resource, manifest) => this.#write(() => this.#store(manifest)),
      delete: (_resource, { name }) => this.#write(() => this.objects.delete(name)),
    };
    return client;
  }
}
