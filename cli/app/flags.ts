import { Option } from 'commander';
import type { HostSettings } from '../../provisioners/host/settings.js';
import type { ClusterFlags, WaitFlags } from '../objects/options.js';

/** What install, configure and remove share. */
export interface ActionFlags extends ClusterFlags, WaitFlags, HostSettings {
  set?: [key: string, value: string][];
  setFile?: [key: string, file: string][];
  yes?: boolean;
  direct?: boolean;
  inquire?: boolean;
}

export interface CatalogFlags {
  catalog?: string;
}

/** Commander's own error would repeat the argument, which may be a password. */
function pair(text: string, earlier: [string, string][] = []): [string, string][] {
  const at = text.indexOf('=');
  return [...earlier, at < 1 ? ['', text] : [text.slice(0, at), text.slice(at + 1)]];
}

export function answerOptions(): Option[] {
  return [
    new Option('--set <key=value>', 'an answer, or spec.FIELD=value for a field of the App; repeatable').argParser(
      pair,
    ),
    new Option('--set-file <key=file>', 'an answer from a file, which keeps it out of `ps`; repeatable').argParser(
      pair,
    ),
    new Option('-y, --yes', 'ask nothing, and take the default of every question'),
    new Option('--direct', 'run the provisioners in this command, with no watcher or Temporal'),
    new Option('--no-inquire', 'run no package on this machine; the cluster still validates'),
  ];
}

export function catalogOption(): Option {
  return new Option('--catalog <folder or URL>', 'where apps are found by name; by default the examples').env(
    'WINDLASS_CATALOG',
  );
}
