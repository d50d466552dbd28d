// What a change to an Operation has to run, whatever the types of its steps. Applications are listed after those they need.

interface App {
  name: string;
  needs: string[];
  step: string;
  fails: boolean;
}

interface Line {
  object: string;
  step: string;
  event: string;
}

/** Each application's output names its own version and those of all that it needs. */
export function valuesOf(graph: App[]): Record<string, string> {
  const values = {};
  for (const { name, step, needs } of graph) values[name] = `${name}:${step}(${needs.map((one) => values[one])})`;
  return values;
}

function upstreamOf(graph: App[], name: string): string[] {
  return graph.find((app) => app.name === name).needs.flatMap((one) => [one, ...upstreamOf(graph, one)]);
}

const indexOf = (lines: Line[], object: string, step: string, event: string) =>
  lines.findIndex((line) => line.object === object && line.step === step && line.event === event);

/** `good` is the last graph that succeeded, if one has. Returns the rules that were broken. */
export function judgeChange(good: App[] | undefined, wanted: App[], lines: Line[]): string[] {
  const [before, after] = [valuesOf(good ?? []), valuesOf(wanted)];
  const due = wanted.filter(({ name }) => before[name] !== after[name]).map(({ name }) => name);
  const failing = wanted.find(({ fails }) => fails)?.name;
  const broken = [];
  for (const { name, step } of wanted) {
    const own = lines.filter(({ object }) => object === name);
    const starts = own.filter(({ event }) => event === 'began').map((line) => line.step);
    if (own.some(({ event }, index) => (event === 'began') !== (index % 2 === 0)))
      broken.push(`${name} overlapped itself`);
    const isBehindFailure = upstreamOf(wanted, name).includes(failing);
    if (!due.includes(name)) {
      if (starts.length > 0) broken.push(`${name} ran although its input was the same`);
      continue;
    }
    if (isBehindFailure && starts.includes(step) && step !== good?.find((app) => app.name === name).step)
      broken.push(`${name} ran although ${failing} failed`);
    if (!failing && starts.join() !== step) broken.push(`${name} ran ${starts} in place of ${step}`);
    const undone = good?.find((app) => app.name === name).step ?? 'down';
    if (failing && starts.length > 0 && (starts.at(-1) !== undone || own.at(-1).event !== 'ok'))
      broken.push(`${name} was not undone`);
    if (failing && starts.length > 2) broken.push(`${name} ran ${starts.length} times`);
    const began = indexOf(lines, name, step, 'began');
    for (const other of began < 0 ? [] : upstreamOf(wanted, name).filter((one) => due.includes(one))) {
      const finished = indexOf(lines, other, wanted.find((app) => app.name === other).step, 'ok');
      if (!isBehindFailure && (finished < 0 || finished > began))
        broken.push(`${name} began before ${other} had finished`);
    }
  }
  const started = wanted.filter(({ name }) => lines.some(({ object }) => object === name));
  return failing && !good
    ? [
        ...broken,
        ...judgeRemoval(
          started,
          lines.filter(({ step }) => step === 'down'),
        ),
      ]
    : broken;
}

export function judgeRemoval(graph: App[], lines: Line[]): string[] {
  const expected = graph.flatMap(({ name }) => [`${name} down began`, `${name} down ok`]).sort();
  const ran = lines.map(({ object, step, event }) => `${object} ${step} ${event}`).sort();
  const early = graph.flatMap(({ name, needs }) =>
    needs
      .filter((one) => indexOf(lines, one, 'down', 'began') < indexOf(lines, name, 'down', 'ok'))
      .map((one) => `${one} was torn down before ${name}`),
  );
  return ran.join() === expected.join() ? early : [`the teardowns were ${ran}`];
}
