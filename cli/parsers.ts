// Checks of the values of flags, for commander's `argParser`.
import { InvalidArgumentError } from 'commander';
import { LABEL_PATTERN } from '../api/names.js';

export function matching(pattern: RegExp, expected: string): (value: string) => string {
  return (value) => {
    if (pattern.test(value)) return value;
    throw new InvalidArgumentError(`Give ${expected}.`);
  };
}

export function wholeNumber(
  least: number,
  most: number,
  expected = `a whole number from ${least} to ${most}`,
): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give ${expected}.`);
  };
}

export const portNumber = wholeNumber(0, 65_535, 'a port from 0 to 65535. With 0, a free one is chosen');

export const namespaceName = matching(LABEL_PATTERN, 'up to 63 lower-case letters, digits and -');
