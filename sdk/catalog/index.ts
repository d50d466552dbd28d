// Hub manifests and catalogs of them, free of any terminal or page.
export { EXAMPLE_CATALOG, findInCatalog, listCatalog, manifestInFolder } from './catalog.js';
export { isUrl, kindOnDisk } from './location.js';
export { type AppManifest, type Edition, readManifests } from './manifest.js';
export { type EditionChoice, editionChoices } from './choices.js';
export { nameProblem, namespaceProblem } from './name-rules.js';
export { editionOf, offeredEditions, toApp } from './to-app.js';
