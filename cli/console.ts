import { type Command, InvalidArgumentError, Option } from 'commander';
import type { HostSettings } from '../provisioners/host/settings.js';
import { catalogOption, type CatalogFlags } from './app/flags.js';
import { appOptions } from './app/options.js';
import { withExamples } from './objects/commands.js';
import { type ClusterFlags, namespacedOptions } from './objects/options.js';
import { stopSignal } from './stop-signal.js';

interface ConsoleFlags extends ClusterFlags, CatalogFlags, HostSettings {
  port?: number;
}

function portOption(): Option {
  return new Option('--port <port>', 'where it listens, on 127.0.0.1; by default a free one')
    .env('WINDLASS_CONSOLE_PORT')
    .argParser((text) => {
      if (/^\d{1,5}$/.test(text) && Number(text) < 65536) return Number(text);
      throw new InvalidArgumentError('Give a port from 0 to 65535.');
    });
}

export function addConsoleCommand(program: Command): void {
  const command = program.command('console').description('Serve the web console on this machine, with your rights.');
  for (const option of [portOption(), ...namespacedOptions(), catalogOption(), ...appOptions()]) {
    command.addOption(option);
  }
  withExamples(command, [
    'console',
    'console --context staging -n shop --port 7400',
    "console --catalog https://apps.example.com/ --allow-provisioner '@example/*'",
  ]).action(serveConsole);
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
