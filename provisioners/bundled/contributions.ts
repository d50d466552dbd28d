// What Prometheus and Grafana do alike with the links of other Apps.
import { Fields } from '../../sdk/flow/fields.js';
import { digest } from '../../sdk/names.js';
import { type Link, Refusal } from '../../sdk/provisioner/index.js';

/** An unknown field is refused: left in, it could stop the server for every consumer. */
export function strictly({ from, data }: Link): Fields {
  return new Fields(data, `${from.namespace}/${from.name}: link`, (message) => {
    throw new Refusal(message.replace(', and is ignored', ''));
  });
}

/** Reads each link. They are stored as data that others can edit, so a bad one is left out and harms no other. */
export function readLinks<T>(links: Link[], read: (link: Link) => T, warn: (message: string) => void): T[] {
  return links.flatMap((link) => {
    try {
      return [read(link)];
    } catch (error) {
      warn(`A link is left out. ${(error as Error).message}`);
      return [];
    }
  });
}

/** Gives `<namespace>-<app>-<name>`. `a-b/c` and `a/b-c` share that prefix, so the later of the two gets a suffix. */
export function namer(): (from: Link['from'], name: string) => string {
  const taken = new Set<string>();
  return (from, name) => {
    const plain = `${from.namespace}-${from.name}-${name}`;
    const free = taken.has(plain) ? `${plain}-${digest([from, name], 8)}` : plain;
    taken.add(free);
    return free;
  };
}

export function requireDistinct(link: Fields, key: string, names: string[]): void {
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) link.refuse(key, `has the name ${repeated} twice`);
}
