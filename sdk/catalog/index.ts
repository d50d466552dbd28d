// Hub manifests and catalogs of them, free of any terminal or page.
export { EXAMPLE_CATALOG, findInCatalog, listCatalog, type Listing, manifestInFolder } from './catalog.js';
export { isUrl, kindOnDisk } from './location.js';
export { type AppManifest, type Edition, manifestsIn, readManifests } from './manifest.js';
export { editionOf, offeredEditions, type Placement, toApp } from './to-app.js';
