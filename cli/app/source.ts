// What the argument of `app install` stands for.
import { join, resolve } from 'node:path';
import { UserError } from '../../platform/errors.js';
import {
  type AppManifest,
  EXAMPLE_CATALOG,
  findInCatalog,
  isUrl,
  kindOnDisk,
  manifestInFolder,
  readManifests,
} from '../../sdk/catalog/index.js';
import type { CatalogFlags } from './flags.js';

export interface Source {
  manifests: AppManifest[];
  /** The folder that was named, if it is an npm package. */
  packageFolder?: string;
}

export async function readSource(source: string, { catalog }: CatalogFlags): Promise<Source> {
  const onDisk = kindOnDisk(source);
  if (onDisk === 'folder') {
    const file = manifestInFolder(source);
    const packageFolder = kindOnDisk(join(source, 'package.json')) && resolve(source);
    if (file) return { manifests: await readManifests(file), packageFolder };
    if (!isName(source))
      throw new UserError(
        `${source}: this folder has no c6o.yaml. Name a manifest's file, or give a catalog as --catalog.`,
      );
  } else if (onDisk || isUrl(source) || !isName(source)) return { manifests: await readManifests(source) };
  return { manifests: [await findInCatalog(catalog || EXAMPLE_CATALOG, source)] };
}

function isName(source: string): boolean {
  return /^\w[\w.-]*$/.test(source) && !/\.(ya?ml|json)$/i.test(source);
}
