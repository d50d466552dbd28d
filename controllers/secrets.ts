// The values in a Secret.
import { randomBytes } from 'node:crypto';
import { ANNOTATION } from '../api/labels.js';
import type { KubeObject, Secret } from '../api/objects.js';

export function encodeValue(text: string): string {
  return Buffer.from(text).toString('base64');
}

export function decodeValue(encoded: string): string {
  return Buffer.from(encoded, 'base64').toString();
}

export function decodeSecret(secret: Pick<Secret, 'data'> | undefined): Record<string, string> {
  return Object.fromEntries(Object.entries(secret?.data ?? {}).map(([key, value]) => [key, decodeValue(value)]));
}

/** The Secret's own, or a new one. It keeps a digest in status from being a way to guess the values. */
export function saltOf(live: KubeObject | undefined): string {
  return live?.metadata.annotations?.[ANNOTATION.salt] ?? randomBytes(16).toString('hex');
}
