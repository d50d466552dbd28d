import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { searchPath } from '../programs/files.js';
import { CannotStart } from './cannot-start.js';

interface Image {
  /** What runs when a container gives neither `command` nor `args`. The host must have it. */
  defaultCommand: string;
  /** Commands that the image is known for, each with the host program that stands in for it. */
  commands: Record<string, string>;
  /** Its entrypoint hands `args` to the default command when they do not start with a command of their own. */
  wrapsArgs?: boolean;
}

const IMAGES: Record<string, Image> = {
  alpine: { defaultCommand: 'sh', commands: { sh: 'sh', ash: 'sh' } },
  busybox: { defaultCommand: 'sh', commands: { sh: 'sh', ash: 'sh' } },
  bash: { defaultCommand: 'bash', commands: { bash: 'bash' }, wrapsArgs: true },
  node: { defaultCommand: 'node', commands: { node: 'node', npm: 'npm', npx: 'npx' }, wrapsArgs: true },
  python: { defaultCommand: 'python3', commands: { python: 'python3', python3: 'python3' } },
};

const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const OFFICIAL_IMAGE = /^(?:(?:index\.)?docker\.io\/)?(?:library\/)?([a-z0-9-]+)(?::[\w.-]+)?(?:@sha256:\w+)?$/;

/** The host's stand-in for an image. */
export class HostImage {
  readonly #image: Image;
  readonly #programs: Map<string, string | undefined>;

  constructor(reference: string) {
    const name = OFFICIAL_IMAGE.exec(reference)?.[1] ?? '';
    const image = Object.hasOwn(IMAGES, name) ? IMAGES[name] : undefined;
    if (!image) {
      throw new CannotStart(
        'ErrImagePull',
        `the local node cannot run the image "${reference}": it has no container runtime, and stands in only for ` +
          `${Object.keys(IMAGES).join(', ')}. Use one of those, or a real cluster with \`windlass dev --context NAME\``,
      );
    }
    // For the image's own commands the user's PATH comes last, because version managers' shims there need the user's HOME.
    const path = [dirname(process.execPath), SYSTEM_PATH, process.env.PATH].join(':');
    this.#image = image;
    this.#programs = new Map(Object.entries(image.commands).map(([name, host]) => [name, searchPath(host, path)[0]]));
    if (!this.#programs.get(image.defaultCommand)) {
      const missing = image.commands[image.defaultCommand];
      throw new CannotStart('ErrImagePull', `the image "${reference}" needs ${missing} installed on this machine`);
    }
  }

  /** Links the image's commands into a new directory, and gives a PATH that starts with it and goes on as the user's. */
  link(directory: string): string {
    mkdirSync(directory);
    for (const [name, program] of this.#programs) if (program) symlinkSync(program, join(directory, name));
    // A container has another working directory, where a relative entry would mean something else.
    const users = (process.env.PATH ?? '').split(':').flatMap((entry) => (entry ? [resolve(entry)] : []));
    return [...new Set([directory, ...users, ...SYSTEM_PATH.split(':')])].join(':');
  }

  argv(command: string[], args: string[], path: string): string[] {
    const { defaultCommand, wrapsArgs } = this.#image;
    if (command.length > 0) return [...command, ...args];
    const [first] = args;
    if (first === undefined) return [defaultCommand];
    const isCommand = searchPath(first, first.startsWith('/') ? '/' : path).length > 0;
    return wrapsArgs && !isCommand ? [defaultCommand, ...args] : args;
  }
}
