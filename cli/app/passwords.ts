import { type AppAddress, apps } from '../../api/app.js';
import { findData } from '../../apps/data.js';
import { passwordCommands } from '../../plan/app/data.js';
import { say } from '../objects/terminal.js';
import type { CommandContext } from './wait.js';

/** Says how to read each generated password. The values are never printed, since a command's output is often logged. */
export async function showPasswords({ kube }: CommandContext, at: AppAddress): Promise<void> {
  for (const { key, command } of passwordCommands(await findData(kube, at, await kube.get(apps, at)))) {
    say(`To read the generated ${key}: ${command}`);
  }
}
