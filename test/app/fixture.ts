// A cluster whose Windlass takes packages from a private registry.
import { join } from 'node:path';
import { test } from 'vitest';
import { ROOT } from '../support/command.js';
import { type Stack, startStack } from '../support/stack.js';
import { AppBox } from './app-box.js';
import { type Registry, startRegistry } from './registry.js';

export const PUPPET = join(ROOT, 'test/app/packages/puppet');

export const appTest = test.extend<{ site: { stack: Stack; registry: Registry }; apps: AppBox }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const stack = await startStack();
      let registry: Registry;
      try {
        registry = await startRegistry(join(stack.dir, 'registry'));
        await stack.serve('run', {
          WINDLASS_ALLOW_PROVISIONERS: '@example/*',
          WINDLASS_PROVISIONER_REGISTRY: registry.url,
          WINDLASS_PROVISIONER_NPMRC: registry.npmrc,
          WINDLASS_PROVISIONER_FOLDERS: PUPPET,
        });
        await use({ stack, registry });
      } finally {
        registry?.stop();
        await stack.stop();
      }
    },
    { scope: 'file' },
  ],
  apps: async ({ site: { stack }, onTestFailed }, use) => {
    const apps = await AppBox.create(stack);
    onTestFailed(() => {
      const lines = stack.processes.flatMap(({ output }) => output.split('\n'));
      console.error(
        lines
          .filter((line) => line.includes(apps.namespace))
          .slice(-15)
          .join('\n'),
      );
    });
    await use(apps);
    apps.close();
  },
}).concurrent;
