// What really ran, written by the pods themselves. No check of order or repeats relies on what Windlass reports.
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '../../support/sandbox.js';

/** A step is `down` if it removes its object's work. Any other name, such as `up` or `up2`, provisions. */
export interface Line {
  object: string;
  step: string;
  event: 'began' | 'ok' | 'failed' | 'killed';
}

export class Ledger {
  constructor(private readonly box: Sandbox) {}

  /** A JobSpec that notes its beginning and its end. A killed pod takes a second to die, which invites an overlap. */
  job(object: string, step: string, { fails = false, script = ':', ...spec } = {}) {
    const note = (event) => `echo "${object} ${step} ${event}" >> ${join(this.box.dir, 'ledger')}`;
    const lines = [
      `cd ${this.box.dir}`,
      `trap 'trap "" TERM; sleep 1; ${note('killed')}; exit 143' TERM`,
      note('began'),
      `while [ -e hold.${object}.${step} ]; do sleep 0.2; done`,
      script,
      fails ? `${note('failed')}; exit 1` : note('ok'),
    ];
    const containers = [{ name: 'main', image: 'busybox', command: ['sh', '-c', lines.join('\n')] }];
    return { backoffLimit: 0, ...spec, template: { spec: { terminationGracePeriodSeconds: 10, containers } } };
  }

  /** Keeps the step's pods running, once they have begun, until the function that this gives is called. */
  hold(object: string, step: string) {
    const file = join(this.box.dir, `hold.${object}.${step}`);
    writeFileSync(file, '');
    return () => rmSync(file, { force: true });
  }

  reaches(object: string, step: string, event: Line['event'] = 'began', times = 1) {
    return this.box.noted(`${object} ${step} ${event}`, times);
  }

  /** For work that was done before Windlass came. */
  backdate(object: string, step: string) {
    appendFileSync(join(this.box.dir, 'ledger'), `${object} ${step} began\n${object} ${step} ok\n`);
  }

  lines(): Line[] {
    return this.box.ledger().map((line) => {
      const [object, step, event] = line.split(' ');
      return { object, step, event };
    });
  }

  /** How each pod ended, in order: `app up ok`. */
  results() {
    return this.box.ledger().filter((line) => !line.endsWith(' began'));
  }
}
