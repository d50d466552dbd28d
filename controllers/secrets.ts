import { randomBytes } from 'node:crypto';
import { ANNOTATION } from '../api/labels.js';
import type { KubeObject } from '../api/objects.js';

/** The Secret's salt, or a new one. Without a salt, the digest in status would let a reader guess the values. */
export function saltOf(live: KubeObject | undefined): string {
  return live?.metadata.annotations?.[ANNOTATION.salt] ?? randomBytes(16).toString('hex');
}
