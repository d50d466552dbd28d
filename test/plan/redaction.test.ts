import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concealSecrets } from '../../plan/app-deployment/concealment.js';
import { outputsOf, splitSecrets } from '../../plan/app-deployment/outputs.js';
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

test('a secret that was stored with a newline is found without it', () => {
  expect(redact('pg://me:p%40ss!word@db', ['p@ss!word\n'])).not.toContain('word');
});

/** Its init container and its container report these outputs. */
const podOf = (command, init, main) => {
  const ended = (name, outputs) => [{ name, state: { terminated: { exitCode: 0, message: JSON.stringify(outputs) } } }];
  const status = { initContainerStatuses: ended('init', init), containerStatuses: ended('main', main) };
  return { metadata: {}, spec: { containers: [{ name: 'main', command }] }, status };
};
const conceal = (pod, given) => concealSecrets(splitSecrets(outputsOf(pod), ['password']), [pod], given);

test('a secret output stays secret after a later container has replaced it', () => {
  const pod = podOf([], { password: 'the-old-one', url: 'x://the-old-one@db' }, { password: 'the-new-one', port: 1 });
  expect(conceal(pod, []).plain).toEqual({ port: 1 });
});

test("a name or a value that is written in the pod's spec is not taken for a Secret's", () => {
  const outputs = { orders_service_host: 'postgres.svc' };
  const given = ['orders_service', 'postgres'];
  expect(conceal(podOf(['echo', JSON.stringify(outputs)], {}, outputs), given).plain).toEqual(outputs);
  expect(() => conceal(podOf(['./run'], {}, outputs), given)).toThrow('"[redacted]_host" contains a secret value');
});
