// A worker that can be frozen at the same point of many activities: when each is about to make a chosen request.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../support/command.js';
import type { Rig } from './rig.js';

/** The proxy cannot choose the moment, because a request that has left times out during the freeze. */
const script = (dist: string, rules: string) => `
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Transport } from '${dist}/platform/kube/transport.js';

const { stream } = Transport.prototype;
let woken = false;
const waking = once(process, 'SIGCONT').then(() => (woken = true));
Transport.prototype.stream = async function (request) {
  const text = [request.method, request.path, JSON.stringify(request.body)].join(' ');
  const rules = woken || request.query?.dryRun ? [] : readFileSync('${rules}', 'utf8').split('\\n').filter(Boolean);
  const rule = rules.find((one) => new RegExp(one).test(text));
  if (rule) {
    console.log('About to send ' + rule);
    await waking;
  }
  return stream.call(this, request);
};
await import('${dist}/cli/main.js');
`;

export async function startSleeper(rig: Rig) {
  const [main, rules] = ['sleeper.mjs', 'sleeper.rules'].map((name) => join(rig.stack.dir, name));
  writeFileSync(rules, '');
  writeFileSync(main, script(join(ROOT, 'dist'), rules));
  await rig.start('worker', main);
  const worker = rig.stack.processes.at(-1);
  return {
    worker,
    /** Requests that match as `METHOD path body` wait until it has been frozen and woken. Gives whether one does. */
    stopBefore(pattern: string) {
      appendFileSync(rules, `${pattern}\n`);
      return () => worker.output.includes(`About to send ${pattern}`);
    },
    freeze: () => worker.child.kill('SIGSTOP'),
    wake: () => worker.child.kill('SIGCONT'),
  };
}
