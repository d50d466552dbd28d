// Hands notifications from status to Temporal, where each gets a workflow of its own, so that no step waits for a receiver.
import { type Client, WorkflowExecutionAlreadyStartedError } from '@temporalio/client';
import type { Managed } from '../api/kind.js';
import type { Notice } from '../api/notifications.js';
import { describeRef, TASK_QUEUE } from '../api/workflows.js';
import { applicationLabel, applicationNameOf } from '../plan/app-deployment/names.js';
import { unsentOf } from '../plan/notifications.js';

/** The caller saves the draft status. After a crash before that, the same IDs are started again, which Temporal refuses. */
export async function handOverNotifications(temporal: Client, managed: Managed): Promise<void> {
  const { namespace, name, uid } = managed.metadata;
  const application = applicationNameOf(managed);
  const object = {
    kind: managed.kind,
    namespace,
    name,
    uid,
    label: application && applicationLabel(namespace, application),
  };
  for (const notification of unsentOf(managed)) {
    const { to = [], reason = '', message = '', time = '' } = notification.unsent ?? {};
    for (const receiver of to) {
      const notice: Notice = { id: notification.id, receiver, object, reason, message, time };
      const started = temporal.workflow.start('notify', {
        taskQueue: TASK_QUEUE,
        workflowId: `notify/${receiver}/${notification.id}`,
        workflowIdReusePolicy: 'REJECT_DUPLICATE',
        args: [notice],
        staticSummary: `${reason}: ${describeRef(object)}`.slice(0, 120),
      });
      await started.catch((error: unknown) => {
        if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
      });
    }
    delete notification.unsent;
  }
}
