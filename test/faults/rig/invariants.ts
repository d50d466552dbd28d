// The promises that are checked after every scenario.
import { until } from '../../support/until.js';
import type { Line } from './ledger.js';
import type { Trial } from './trial.js';

/** Only the promises that were broken, each with how. */
export type Violations = Partial<
  Record<'repeated' | 'overlapped' | 'outOfOrder' | 'notTornDown' | 'leftOver' | 'stillRunning', string[]>
>;

/** Call it once everything has been deleted. It waits up to `patienceMs` for the cluster and Temporal to empty. */
export async function violations(trial: Trial, patienceMs = 60_000): Promise<Violations> {
  let remains;
  const isClear = async () => {
    const objects = await objectsLeft(trial);
    // The other looks cost more, and mean nothing before the objects have gone.
    if (objects.length > 0 && Date.now() < deadline) return false;
    remains = { leftOver: [...objects, ...(await trial.scenario.leftovers(trial))], stillRunning: await runs(trial) };
    return Date.now() >= deadline || Object.values(remains).flat().length === 0;
  };
  const deadline = Date.now() + patienceMs;
  await until('the cluster to empty', isClear, Infinity);
  const all = trial.ledger.lines();
  const lines = all.filter(({ event }) => event !== 'serving');
  const found = {
    repeated: repeated(lines),
    overlapped: overlapped(lines),
    outOfOrder: [...outOfOrder(lines, trial.needs), ...servedEarly(all)],
    notTornDown: trial.scenario.hasTeardownJob ? [...owing(lines)] : [],
    ...remains,
  };
  return Object.fromEntries(Object.entries(found).filter(([, how]) => how.length > 0));
}

const text = ({ object, step }: Line) => `${object} ${step}`;

/** A step may run again once another has come between: that is a rollback, or a new object of the same name. */
function repeated(lines: Line[]) {
  return lines
    .filter(({ object, step, event }, index) => {
      const before = lines.slice(0, index).findLast((line) => line.object === object);
      return event === 'began' && before?.step === step && before.event === 'ok';
    })
    .map(text);
}

function overlapped(lines: Line[]) {
  const live = new Map<string, number>();
  return lines
    .filter(({ object, event }) => {
      live.set(object, (live.get(object) ?? 0) + (event === 'began' ? 1 : -1));
      return event === 'began' && live.get(object) > 1;
    })
    .map(text);
}

/** The objects that have begun to provision, and have not been torn down since. */
function owing(lines: Line[]) {
  const objects = new Set<string>();
  for (const { object, step, event } of lines) {
    if (step !== 'down' && event === 'began') objects.add(object);
    if (step === 'down' && event === 'ok') objects.delete(object);
  }
  return objects;
}

function outOfOrder(lines: Line[], needs: Map<string, string[]>) {
  return lines.flatMap((line, index) => {
    if (line.event !== 'began') return [];
    const past = lines.slice(0, index);
    if (line.step === 'down') {
      const dependants = [...owing(past)].filter((other) => needs.get(other)?.includes(line.object));
      return dependants.map((dependant) => `${text(line)} before ${dependant} was torn down`);
    }
    const isUp = (name) => {
      const last = past.findLast(({ object, step, event }) => object === name && (step === 'down' || event === 'ok'));
      return last && last.step !== 'down';
    };
    return (needs.get(line.object) ?? []).filter((name) => !isUp(name)).map((name) => `${text(line)} without ${name}`);
  });
}

function servedEarly(lines: Line[]) {
  const finished = new Set<string>();
  return lines.flatMap((line) => {
    if (line.event === 'ok') finished.add(text(line));
    return line.event === 'serving' && !finished.has(text(line)) ? [`served before ${text(line)} had finished`] : [];
  });
}

async function objectsLeft(trial: Trial) {
  return [...(await trial.present())].map(
    ([name, { metadata, status }]) => `${name} [${metadata.finalizers}]: ${status?.conditions?.[0]?.message}`,
  );
}

/** By ID, because Temporal's list lags. */
async function runs(trial: Trial) {
  const running = [];
  for (const name of trial.needs.keys()) {
    const run = await trial
      .workflow(name)
      .describe()
      .catch((error) => {
        if (error.name !== 'WorkflowNotFoundError') throw error;
      });
    if (run?.status.name === 'RUNNING') running.push(`${run.type} of ${name}`);
  }
  return running;
}
