// All that passes between the page and a package's frame. The page trusts nothing that it hears.
import type { Action, AppDocument, Draft } from '../../contract.js';

/** What the page asks of the frame. */
export interface FrameSide {
  /** False if the package defines none of the tags. */
  start(setup: Draft & { action: Action; tags: string[]; service: string }): Promise<boolean>;
  changed(app: AppDocument): void;
  /** `refused` and `turned` keep the wizard on this provisioner. */
  next(): Promise<'refused' | 'turned' | { spec: unknown; secrets: unknown }>;
  back(): Promise<void>;
}

/** What the frame may ask of the page. It cannot name an App: the page knows whose frame it is. */
export interface PageSide {
  resize(height: unknown): void;
  /** What a wizard's component has changed so far, to be given back when it is shown again. */
  edited(spec: unknown, secrets: unknown): void;
  patch(patch: unknown): Promise<unknown>;
  call(method: unknown, args: unknown): Promise<unknown>;
}

type Methods<T> = Record<keyof T, (...args: never[]) => unknown>;
type Message = { id: number; method?: string; args?: unknown[]; value?: unknown; error?: string };

export type Ask<T extends Methods<T>> = <K extends keyof T & string>(
  method: K,
  ...args: Parameters<T[K]>
) => Promise<Awaited<ReturnType<T[K]>>>;

/** Serves `own` on the port, and gives the way to ask the other side. */
export function connect<Other extends Methods<Other>>(port: MessagePort, own: object): Ask<Other> {
  const open = new Map<number, (answer: Message) => void>();
  let last = 0;
  const serve = async ({ id, method = '', args = [] }: Message): Promise<void> => {
    try {
      if (!Object.hasOwn(own, method)) throw new Error(`There is no method ${method}.`);
      const value = await (own as Record<string, (...args: unknown[]) => unknown>)[method]?.(...args);
      port.postMessage({ id, value });
    } catch (error) {
      port.postMessage({ id, error: error instanceof Error ? error.message : String(error) });
    }
  };
  port.onmessage = ({ data }: MessageEvent<Message | null>) => {
    if (data?.method !== undefined) void serve(data);
    else if (data) open.get(data.id)?.(data);
  };
  return (method, ...args) =>
    new Promise((resolve, reject) => {
      const id = ++last;
      open.set(id, ({ value, error }) => {
        open.delete(id);
        if (error === undefined) resolve(value as never);
        else reject(new Error(String(error)));
      });
      port.postMessage({ id, method, args });
    });
}
