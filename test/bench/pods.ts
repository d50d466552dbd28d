// Stands in for a node: each pod gets its final status in one write, as soon as it exists.
import { type JobSpec, type Pod, pods } from '../../api/objects.js';
import type { Kube } from '../../platform/kube/client.js';
import { ifFound } from '../../platform/kube/errors.js';
import { Reflector } from '../../platform/kube/reflector.js';

/** The Job that every contender runs. */
export function jobSpec(command = ['true']): JobSpec {
  return {
    backoffLimit: 4,
    podReplacementPolicy: 'Failed',
    template: { spec: { restartPolicy: 'Never', containers: [{ name: 'work', image: 'busybox:1.37', command }] } },
  };
}

export const HANG = ['sleep', 'infinity'];
/** Its pod ends after this long. */
export const SLOW = ['sleep', '30'];

/** Finishes pods until the signal is aborted, except that those which run HANG stay Running. */
export function finishPods(kube: Kube, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const reflector = new Reflector(kube, pods, {
      fieldSelector: 'status.phase=Pending',
      onChange(before, pod) {
        if (before || !pod) return;
        const finish = () =>
          ifFound(kube.strategicMerge(pods, pod.metadata, { status: statusOf(pod) }, 'status')).catch(reject);
        if (pod.spec.containers[0].command.join() === SLOW.join()) setTimeout(finish, Number(SLOW[1]) * 1000);
        else void finish();
      },
    });
    reflector.run(signal).then(resolve, reject);
  });
}

function statusOf({ metadata, spec }: Pod) {
  const { name, image, command } = spec.containers[0];
  const hangs = command.join() === HANG.join();
  const now = new Date().toISOString().replace(/\.\d+Z$/, 'Z');
  const state = hangs
    ? { running: { startedAt: now } }
    : { terminated: { exitCode: 0, reason: 'Completed', startedAt: now, finishedAt: now } };
  const containerID = `bench://${metadata.uid}`;
  return {
    phase: hangs ? 'Running' : 'Succeeded',
    startTime: now,
    containerStatuses: [{ name, image, imageID: image, containerID, ready: hangs, restartCount: 0, state }],
  };
}
