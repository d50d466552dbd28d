import { expect, onTestFinished, test, vi } from 'vitest';
import { status } from '../../cli/objects/status.js';

vi.mock('../../cli/objects/connect.js', () => {
  const template = { apiVersion: 'carto.run/v1alpha1', kind: 'ClusterTemplate', metadata: { name: 'web' }, spec: {} };
  return {
    connect: () => ({ namespace: 'default', kube: { list: async () => [template], get: async () => template } }),
  };
});

test.for(['clustertemplates', 'clustertemplate/web'])('status %s shows a template as Defined', async (word) => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await status([word], {});
  expect(log.mock.calls.join('\n')).toMatch(/clustertemplate\/web +Defined/);
});
