// The flags that commands share with kubectl. This file loads quickly, for `--help`.
import { InvalidArgumentError, Option } from 'commander';
import { DURATION_PATTERN, durationMs } from '../../api/duration.js';
import { namespaceName } from '../parsers.js';
import { clusterOptions } from '../settings.js';
import type { Format } from './terminal.js';

export interface ClusterFlags {
  kubeconfig?: string;
  context?: string;
  namespace?: string;
}

export interface OutputFlags {
  output?: Format;
}

export interface WaitFlags {
  wait?: boolean;
  /** In milliseconds. */
  timeout?: number;
}

export interface FileFlags {
  filename?: string[];
  recursive?: boolean;
}

export function namespacedOptions(): Option[] {
  const namespace = new Option('-n, --namespace <name>', "by default the context's").argParser(namespaceName);
  return [namespace, ...clusterOptions()];
}

export function outputOption(): Option {
  return new Option('-o, --output <format>', 'print the result for a program to read').choices(['json', 'yaml']);
}

export function fileOptions(): Option[] {
  return [
    new Option('-f, --filename <path>', 'a file, a folder, or - for standard input; can be repeated').argParser(
      (path, earlier: string[] = []) => [...earlier, path],
    ),
    new Option('-R, --recursive', 'read the folders inside a folder too'),
  ];
}

export function waitOptions(): Option[] {
  return [
    new Option('--no-wait', 'return at once, without following progress'),
    new Option('--timeout <duration>', 'stop waiting after this long, such as 90s or 10m').argParser((text) => {
      if (DURATION_PATTERN.test(text) && durationMs(text) > 0 && durationMs(text) < 2 ** 31) return durationMs(text);
      throw new InvalidArgumentError('Give a duration of up to 24 days, such as 90s or 1h30m.');
    }),
  ];
}
