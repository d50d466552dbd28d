import { expect, test } from 'vitest';
import { UserError } from '../../platform/errors.js';
import { Health } from '../../platform/health.js';

test('a port that is taken, or out of range, is refused without a stack trace', async () => {
  const taken = await new Health().listen('127.0.0.1:0');
  try {
    for (const address of [taken.address, '127.0.0.1:90900']) {
      await expect(new Health().listen(address)).rejects.toBeInstanceOf(UserError);
    }
  } finally {
    taken.close();
  }
});
