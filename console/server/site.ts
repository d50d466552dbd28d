// The files that a browser loads: the page, and the frames in which packages' components run. None holds any data.
import { randomBytes } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { DIST } from '../../sdk/own-package.js';
import { sendFile } from './files.js';
import { HttpError } from './problems.js';

const BUILT = join(DIST, 'console/public');

const NOTHING = ["default-src 'none'", "base-uri 'none'", "form-action 'none'"];

/** Trusted Types leave Lit's templates as the one way to make markup. `frame-src` also keeps a frame from leaving. */
function pagePolicy(origin: string): string[] {
  return [
    ...NOTHING,
    `script-src ${origin}/page.js`,
    "style-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    `frame-src ${origin}/frames/`,
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    'trusted-types lit-html',
  ];
}

/** The sandbox is in the header too, so that a package's file has no origin however it is opened. */
function framePolicy(origin: string, own: string): string[] {
  return [
    ...NOTHING,
    'sandbox allow-scripts allow-forms',
    `script-src ${origin}/frame.js ${own}`,
    `style-src ${origin}/frame.css ${own} 'unsafe-inline'`,
    `img-src ${own} data:`,
    `font-src ${own} data:`,
    `frame-ancestors ${origin}`,
  ];
}

export class Site {
  /** A frame cannot send the token. Its address is a secret of its own, which opens one package's lib/ui. */
  readonly #folders = new Map<string, string>();

  /** The path of the frame for this package's components, if it has browser code. */
  async frameFor(packageFolder: string): Promise<string | undefined> {
    const folder = join(await realpath(packageFolder), 'lib', 'ui');
    const entry = join(folder, 'index.js');
    if ((await realpath(entry).catch(() => undefined)) !== entry) return undefined;
    const key = [...this.#folders].find(([, known]) => known === folder)?.[0] ?? randomBytes(18).toString('base64url');
    this.#folders.set(key, folder);
    return `/frames/${key}/`;
  }

  sendPage(response: ServerResponse, origin: string, path: string): Promise<void> {
    const headers = { 'content-security-policy': pagePolicy(origin).join('; ') };
    return sendFile(response, BUILT, path === '/' ? 'page.html' : path, headers);
  }

  sendFrame(response: ServerResponse, origin: string, path: string): Promise<void> {
    const [, key = '', file] = /^\/frames\/([\w-]+)\/(.*)$/.exec(path) ?? [];
    const folder = this.#folders.get(key);
    if (!folder) throw new HttpError(404, 'There is no such frame.');
    const headers = {
      'content-security-policy': framePolicy(origin, `${origin}/frames/${key}/`).join('; '),
      // To a frame without an origin, its own modules are another site's.
      'access-control-allow-origin': 'null',
    };
    return file ? sendFile(response, folder, file, headers) : sendFile(response, BUILT, 'frame.html', headers);
  }
}
