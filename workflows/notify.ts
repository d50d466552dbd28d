import { proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import type { Notice } from '../api/notifications.js';

/** Delivers one notification to one receiver. Any answer but a success is tried again, since a wrong URL can be mended. */
export function notify(notice: Notice): Promise<string> {
  const { deliverNotice } = proxyActivities<Activities>({
    summary: `Notify ${notice.receiver}`,
    startToCloseTimeout: '15s',
    scheduleToCloseTimeout: '7 days',
    retry: { maximumInterval: '5 minutes' },
  });
  return deliverNotice(notice);
}
