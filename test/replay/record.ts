// Records the histories of one family that test/histories lacks: `npm run build && npx tsx test/replay/record.ts cron`.
// Those of the step loop come from `RECORD_HISTORIES=1 npx vitest run test/timeline`.
import { readdirSync } from 'node:fs';

const families = readdirSync(new URL('stories', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const family = process.argv[2];
if (!families.includes(family)) throw new Error(`Name one of ${families.join(', ')}`);

const { rig } = await import('./recorder.js');
try {
  await rig.startWindlass();
  await (await import(`./stories/${family}.js`)).record();
} finally {
  await rig.stop();
}
