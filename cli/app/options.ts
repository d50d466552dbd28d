import type { Option } from 'commander';

export function appOptions(): Option[] {
  return [];
}
