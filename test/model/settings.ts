// The variables that docs/contributing/tests.md lists.
import { resolve } from 'node:path';
import { MAIN } from '../support/command.js';

function wholeNumber(name: string, least: number): number | undefined {
  if (process.env[name] === undefined) return undefined;
  const value = Number(process.env[name]);
  if (!Number.isInteger(value) || value < least) throw new Error(`${name} must be a whole number from ${least} up`);
  return value;
}

export const SEED = process.env.MODEL_SEED ?? '1';
export const CASES = wholeNumber('MODEL_CASES', 1) ?? 12;
export const SAFE_CASES = wholeNumber('MODEL_SAFE_CASES', 1) ?? 6;
export const ENVIRONMENT_CASES = wholeNumber('MODEL_ENVIRONMENT_CASES', 1) ?? 3;
export const DELIVERY_CASES = wholeNumber('MODEL_DELIVERY_CASES', 1) ?? 5;
export const STEP_TYPE_CASES = wholeNumber('MODEL_STEP_TYPE_CASES', 1) ?? 4;
export const ONLY = wholeNumber('MODEL_ONLY', 0);
export const REPLAY = process.env.MODEL_REPLAY;
export const SIDE_BY_SIDE = wholeNumber('MODEL_SIDE_BY_SIDE', 1) ?? 8;
export const SHRINK_SECONDS = wholeNumber('MODEL_SHRINK_SECONDS', 0) ?? 120;
export const PROGRAM = resolve(process.env.MODEL_WINDLASS ?? MAIN);
