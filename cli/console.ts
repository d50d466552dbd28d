import { type Command, Option } from 'commander';
import type { HostSettings } from '../provisioners/host/settings.js';
import { catalogOption, type CatalogFlags } from './app/flags.js';
import { appOptions } from './app/options.js';
import { addCommand } from './command.js';
import { type ClusterFlags, namespacedOptions } from './objects/options.js';
import { portNumber } from './parsers.js';
import { stopSignal } from './stop-signal.js';

interface ConsoleFlags extends ClusterFlags, CatalogFlags, HostSettings {
  port?: number;
}

export function addConsoleCommand(program: Command): void {
  const port = new Option('--port <port>', 'where it listens, on 127.0.0.1; by default a free one')
    .env('WINDLASS_CONSOLE_PORT')
    .argParser(portNumber);
  addCommand(program, {
    usage: 'console',
    description: 'Serve the web console on this machine, with your rights.',
    options: [port, ...namespacedOptions(), catalogOption(), ...appOptions()],
    examples: [
      'console',
      'console --context staging -n shop --port 7400',
      "console --catalog https://apps.example.com/ --allow-provisioner '@example/*'",
    ],
  }).action(serveConsole);
}

async function serveConsole(flags: ConsoleFlags): Promise<void> {
  const signal = stopSignal();
  const [{ startConsole }, { connect }, { aborted }] = await Promise.all([
    import('../console/index.js'),
    import('./objects/connect.js'),
    import('../platform/time.js'),
  ]);
  const { port, catalog } = flags;
  const running = await startConsole({ ...connect(flags), port, catalog, provisioners: flags, onFault: console.error });
  console.log(`Console: ${running.url}\nWhoever has this address acts as you. Press Ctrl-C to stop.`);
  await aborted(signal);
  running.close();
}
