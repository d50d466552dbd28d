// These run on the cluster of support/feature.js, and leave Windlass running and its guard on for the next file.
// The groups follow each other, and the tests within one run side by side.
import { describe } from 'vitest';
import { absences } from './absences.js';
import { deletion } from './deletion.js';
import { edits } from './edits.js';
import { examples } from './examples.js';
import { collection, guard, switchingOff } from './namespace.js';
import { replacement } from './replacement.js';
import { saga } from './saga.js';

describe('an Operation', () => {
  for (const group of [examples, edits, saga, deletion, replacement, guard]) group();
});
describe('while Windlass is down', absences);
// Late, because the garbage collector takes up to 30 seconds to learn of a new kind.
describe('the garbage collector', collection);
describe('the namespace guard', switchingOff);
