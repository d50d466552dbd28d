import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ROOT } from '../support/command.js';

/** The cluster that the tests use, and Windlass's image there. */
export interface Target {
  kubeconfig?: string;
  context: string;
  image: string;
}

export function runTests({ kubeconfig = process.env.KUBECONFIG, ...target }: Target) {
  const args = ['node_modules/vitest/vitest.mjs', 'run', '--project=cluster', '--reporter=verbose'];
  return runOnTerminal(process.execPath, args, { TEST_CLUSTER: JSON.stringify({ ...target, kubeconfig }) });
}

/** Resolves to the exit code. A signal to this process goes to the program instead, so that what follows still runs. */
export async function runOnTerminal(program: string, args: string[], env = {}, passOnAs = 'SIGTERM') {
  const child = spawn(program, args, { cwd: ROOT, env: { ...process.env, ...env }, stdio: 'inherit' });
  const passOn = () => child.kill(passOnAs);
  process.on('SIGINT', passOn).on('SIGTERM', passOn);
  const [code] = await once(child, 'exit');
  process.off('SIGINT', passOn).off('SIGTERM', passOn);
  return code ?? 1;
}
