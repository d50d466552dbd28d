// `npm run bench`. It reports a missed target and still exits with 0: it is a benchmark, not a timed test.
import { availableParallelism, cpus, totalmem } from 'node:os';
import { Argument, InvalidArgumentError, program } from 'commander';
import { Bench } from './bench.js';
import { floor, helm } from './contenders.js';
import { profileTable, type Result, resultsTable } from './report.js';
import { ROWS, type Settings, warmUp } from './rows.js';

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

program
  .name('npm run bench --')
  .addArgument(new Argument('[rows...]', 'by default all').choices(Object.keys(ROWS)))
  .option('--rounds <n>', 'samples for each median (default: 7 of single objects, else 3)', count)
  .option('--burst <n>', 'objects in the row burst', count, 200)
  .option('--scale <n>', 'objects in the rows scale and settled', count, 10_000)
  .option('--hanging <n>', 'Jobs in the row hanging', count, 1000)
  .option('--waiting <n>', 'objects in the row waiting', count, 300)
  .option('--queued <n>', 'objects of each sort in the row queued', count, 1000)
  .option('--helm-concurrency <n>', 'use this in the row burst, instead of searching for the best', count)
  .option('--no-helm', 'leave Helm out')
  .option('--requests', 'print the requests per object that the servers counted in each sample', false)
  .parse();
const settings = program.opts<Settings & { requests: boolean }>();
const chosen = Object.keys(ROWS).filter((name) => program.args.length === 0 || program.args.includes(name));

const bench = await Bench.start(settings);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => bench.stop().finally(() => process.exit(1)));
const results: Result[] = [];
try {
  await bench.restartWindlass();
  await warmUp(bench);
  await bench.sample(undefined, floor, { count: 30 });
  if (settings.helm) await bench.sample(undefined, helm(1), { count: 1 });
  for (const name of chosen) {
    results.push(await ROWS[name](bench, settings));
    console.log(resultsTable(results.slice(-1)));
  }
} finally {
  await bench.stop();
  const hardware = `${availableParallelism()} cores (${cpus()[0]?.model}), ${(totalmem() / 2 ** 30).toFixed(0)} GiB`;
  console.log(`\n${hardware}, Node ${process.version}, ${(process.uptime() / 60).toFixed(1)} minutes`);
  if (results.length > 0) console.log(`\n${resultsTable(results)}\n\n${profileTable(bench.samples)}`);
}
