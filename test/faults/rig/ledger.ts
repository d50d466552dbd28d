// What really ran, written by the pods themselves. No check of order or repeats relies on what Windlass reports.
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '../../support/sandbox.js';

/** A step is `down` if it removes its object's work. Any other name, such as `up` or `up2`, provisions. */
export interface Line {
  object: string;
  step: string;
  /** `serving` is no part of the step: a server that needs it has started. */
  event: 'began' | 'ok' | 'failed' | 'killed' | 'serving';
}

export class Ledger {
  constructor(private readonly box: Sandbox) {}

  #note(object: string, step: string, event: Line['event']) {
    return `echo "${object} ${step} ${event}" >> ${join(this.box.dir, 'ledger')}`;
  }

  #begin(object: string, step: string) {
    return `${this.#note(object, step, 'began')}\nwhile [ -e hold.${object}.${step} ]; do sleep 0.2; done`;
  }

  /** Shell that notes its beginning and its end. A killed pod takes a second to die, which invites an overlap. */
  step(object: string, step: string, { fails = false, script = ':' } = {}) {
    const note = (event) => this.#note(object, step, event);
    return [
      `cd ${this.box.dir}`,
      `trap 'trap "" TERM; sleep 1; ${note('killed')}; exit 143' TERM`,
      this.#begin(object, step),
      script,
      fails ? `${note('failed')}; exit 1` : note('ok'),
    ].join('\n');
  }

  /** A JobSpec that runs one step. */
  job(object: string, step: string, { fails = false, script = ':', ...spec } = {}) {
    const command = ['sh', '-c', this.step(object, step, { fails, script })];
    const containers = [{ name: 'main', image: 'busybox', command }];
    return { backoffLimit: 0, ...spec, template: { spec: { terminationGracePeriodSeconds: 10, containers } } };
  }

  /**
   * Shell that stays up, and that may start only once the step `after` has finished. `first` and `last` name steps of
   * its own, as it starts and as it is told to stop.
   */
  server(object: string, after: string, { first = '', last = '' } = {}) {
    const own = (step) => (step ? `${this.#begin(object, step)}\n${this.#note(object, step, 'ok')}` : ':');
    return [
      `cd ${this.box.dir}`,
      `trap 'trap "" TERM; ${own(last)}; exit' TERM`,
      this.#note(object, after, 'serving'),
      own(first),
      'while :; do sleep 999 & wait; done',
    ].join('\n');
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
    return this.box.ledger().filter((line) => !/ (began|serving)$/.test(line));
  }

  /** The servers that have started, in order: `app up`. */
  served() {
    return this.lines().flatMap(({ object, step, event }) => (event === 'serving' ? [`${object} ${step}`] : []));
  }
}
