// Every relative link in the manual leads to a file, and to a heading in it if it names one.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/command.js';

const pagesIn = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.md') && !file.includes('node_modules'))
    .map((file) => join(folder, file));

const PAGES = ['README.md', 'CONTRIBUTING.md', ...pagesIn('docs'), ...pagesIn('examples')];

const proseOf = (page: string) => readFileSync(join(ROOT, page), 'utf8').replace(/^ *```[^]*?^ *```/gm, '');

function linksIn(page: string) {
  return [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

/** As GitHub derives them from the headings. */
function anchorsIn(page: string) {
  return [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every link resolves', () => {
  const broken = PAGES.flatMap((page) =>
    linksIn(page)
      .filter(({ file, anchor }) => !existsSync(join(ROOT, file)) || (anchor && !anchorsIn(file).includes(anchor)))
      .map(({ file, anchor }) => `${page} -> ${file}${anchor ? `#${anchor}` : ''}`),
  );
  expect(broken).toEqual([]);
});

test('the index leads to every page', () => {
  const listed = ['README.md', 'CONTRIBUTING.md'].flatMap(linksIn).map(({ file }) => file);
  expect(pagesIn('docs').filter((page) => !listed.includes(page))).toEqual([]);
});
