// The values in a Secret, which the API has in base64.

export function encodeValue(text: string): string {
  return Buffer.from(text).toString('base64');
}

export function decodeValue(encoded: string): string {
  return Buffer.from(encoded, 'base64').toString();
}

export function decodeSecret(secret: { data?: Record<string, string> } | undefined): Record<string, string> {
  return Object.fromEntries(Object.entries(secret?.data ?? {}).map(([key, value]) => [key, decodeValue(value)]));
}
