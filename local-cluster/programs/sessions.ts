// Ends the process trees of our children. Each child leads a session, which holds even those of its descendants that
// made a process group of their own, as `timeout` does.
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';

// No handler runs on SIGKILL, but the kernel closes our end of this script's input. It then does what killSession does.
const REAPER = `
sessions=' '
while read -r change id; do
  case $change in
    +) sessions="$sessions$id " ;;
    -) sessions="\${sessions%% $id *} \${sessions#* $id }" ;;
  esac
done
for id in $sessions; do kill -s KILL -- "-$id"; done
[ "$sessions" = ' ' ] || for file in /proc/[0-9]*/stat; do
  read -r stat < "$file" || continue
  set -- \${stat##*) }
  case $sessions in *" $4 "*) kill -s KILL "\${stat%% *}" ;; esac
done
`;

const watched = new Set<number>();
let reaper: Socket | undefined;

/** Has the session killed if this process dies first. */
export function watchSession(leader: number): void {
  reaper ??= startReaper();
  watched.add(leader);
  reaper.write(`+ ${leader}\n`);
}

export function unwatchSession(leader: number): void {
  watched.delete(leader);
  reaper?.write(`- ${leader}\n`);
  if (watched.size > 0) return;
  reaper?.end();
  reaper = undefined;
}

function startReaper(): Socket {
  const child = spawn('/bin/sh', ['-c', REAPER, 'windlass-reaper'], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.unref();
  // Losing the safety net is no reason to bring down what it protects.
  child.on('error', () => undefined);
  return (child.stdin as Socket).on('error', () => undefined).unref();
}

export function killSession(leader: number): void {
  kill(-leader);
  if (process.platform !== 'linux') return;
  for (const pid of readdirSync('/proc').map(Number).filter(Boolean)) {
    if (inspectProcess(pid)?.session === leader) kill(pid);
  }
}

function kill(id: number): void {
  try {
    process.kill(id, 'SIGKILL');
  } catch {
    // It has already gone.
  }
}

/** What Linux says of a live process. The start time tells it from a later one with the same ID. */
export function inspectProcess(pid: number): { session: number; startTime: string } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? undefined : { session: Number(fields[3]), startTime: fields[19] ?? '' };
  } catch {
    return undefined;
  }
}
