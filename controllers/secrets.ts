import { randomBytes } from 'node:crypto';
import { ANNOTATION } from '../api/labels.js';
import type { KubeObject } from '../api/objects.js';

/** The Secret's own, or a new one. It keeps a digest in status from being a way to guess the values. */
export function saltOf(live: KubeObject | undefined): string {
  return live?.metadata.annotations?.[ANNOTATION.salt] ?? randomBytes(16).toString('hex');
}
