import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact } from '../../plan/redaction.js';
import { seeded } from '../properties/seed.js';

const secrets = fc.string({ unit: 'grapheme', minLength: 8, maxLength: 30 });

test('a secret is hidden in a URL, whichever of its characters are escaped', () =>
  fc.assert(
    fc.property(secrets, fc.infiniteStream(fc.boolean()), (secret, escapes) => {
      const escape = (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&');
      const encoded = [...secret].map((one) => (/[%\s]/.test(one) || escapes.next().value ? escape(one) : one));
      expect(redact(`at pg://me:${encoded.join('')}@db now`, [secret])).toMatch(
        /^at (pg:\/\/me:)?\[redacted\](@db)? now$/,
      );
    }),
    seeded,
  ));

test('a secret is found in base64, whatever comes before and after it', () =>
  fc.assert(
    fc.property(secrets, fc.string(), fc.string(), (secret, before, after) => {
      expect(redact(Buffer.from(before + secret + after).toString('base64'), [secret])).toContain('[redacted]');
    }),
    seeded,
  ));

test('other text stays as it is', () => {
  const text = '100% of a+b at https://db/%41?x=%zz, pin 123';
  expect(redact(text, ['hunter22', '123'])).toBe(text);
});
