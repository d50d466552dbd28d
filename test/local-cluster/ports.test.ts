import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PortReservations } from '../../local-cluster/cluster/ports.js';
import { StateDirectory } from '../../local-cluster/cluster/state.js';

test('two clusters that start together get different ports, although no server listens yet', async () => {
  const clusters = [new PortReservations(), new PortReservations()];
  onTestFinished(() => clusters.forEach((cluster) => cluster.release()));
  const wanted = await clusters[0].reserve();
  expect(await clusters[1].reserve(wanted)).not.toBe(wanted);

  // Drawn blindly from 10,000, two sets of 300 would share about nine.
  const draws = clusters.flatMap((cluster) => Array.from({ length: 300 }, () => cluster.reserve()));
  expect(new Set(await Promise.all(draws)).size).toBe(600);
});

test('a cluster that has stopped gives its ports back, and gets them again at its next start', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'windlass-ports-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const first = new StateDirectory(dir);
  const port = await first.port('temporal');
  first.close();
  const second = new StateDirectory(dir);
  onTestFinished(second.close);
  expect(await second.port('temporal')).toBe(port);
});
