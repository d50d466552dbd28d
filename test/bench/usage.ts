// What processes have used, as Linux accounts for it.
import { readFileSync } from 'node:fs';

export type Tally = Record<string, number>;

/** The unit of /proc, whatever the kernel's own tick. */
const TICKS_PER_SECOND = 100;

/** CPU seconds of a process, and of the children that it has reaped. */
export function cpuSeconds(pid: number): { own: number; children: number } {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').map(Number);
  return { own: (fields[11] + fields[12]) / TICKS_PER_SECOND, children: (fields[13] + fields[14]) / TICKS_PER_SECOND };
}

/** CPU seconds that the whole machine has been busy, or kept waiting by its hypervisor. */
export function machineCpuSeconds(): number {
  const [user, nice, system, , , irq, softIrq, steal] = readFileSync('/proc/stat', 'utf8').match(/\d+/g).map(Number);
  return (user + nice + system + irq + softIrq + steal) / TICKS_PER_SECOND;
}

/** The highest resident size since the process started, in millions of bytes. */
export function peakMegabytes(pid: number): number {
  return (Number(/VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024) / 1e6;
}

export function growth(before: Tally, after: Tally): Tally {
  return Object.fromEntries(Object.entries(after).map(([key, value]) => [key, value - (before[key] ?? 0)]));
}

export function total(tally: Tally, keys = /./): number {
  return Object.entries(tally).reduce((sum, [key, value]) => sum + (keys.test(key) ? value : 0), 0);
}
