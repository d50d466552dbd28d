// Which reports are worth a notification, for whom, and how one reads.
import { findCondition, type Report } from '../api/conditions.js';
import { digest } from '../api/digest.js';
import type { Managed } from '../api/kind.js';
import type { Notice, Receiver } from '../api/notifications.js';
import type { Notification } from '../api/schema.js';
import { excerpt } from '../api/text.js';
import { describeRef } from '../api/workflows.js';
import { applicationNameOf } from './app-deployment/names.js';

const NEEDS_A_PERSON = ['Failed', 'UndoFailed', 'TeardownFailed', 'AwaitingApproval', 'Drifted'];

/** An application reports these itself, with its plan. All else about it is reported by its Operation. */
const OF_AN_APPLICATION = ['AwaitingApproval', 'Drifted', 'CheckFailed'];

const REMEMBERED = 10;
const MESSAGE_LENGTH = 2000;

function receiversOf(all: Receiver[], object: Managed, reason: string, hasFailed: boolean): string[] {
  const { namespace = '', labels = {} } = object.metadata;
  if (applicationNameOf(object) && !OF_AN_APPLICATION.includes(reason)) return [];
  if (object.kind === 'Operation' && OF_AN_APPLICATION.includes(reason)) return [];
  return all
    .filter(({ reasons = NEEDS_A_PERSON }) => reasons.includes(reason) || (hasFailed && reasons.includes('Failed')))
    .filter(({ namespaces }) => namespaces?.includes(namespace) ?? true)
    .filter(({ matchLabels = {} }) => Object.entries(matchLabels).every(([key, value]) => labels[key] === value))
    .map(({ name }) => name);
}

/**
 * Adds to the draft status what this report has to tell, once its conditions are there. The ID follows from the occasion,
 * so a failure that is reported again and again is told once.
 */
export function queueNotifications(object: Managed, report: Report, receivers: Receiver[]): void {
  const status = (object.status ??= {});
  const { uid, generation } = object.metadata;
  const [ready, drift] = [findCondition(object, 'Ready'), findCondition(object, 'Drifted')];
  const { plan, rerun } = status as { plan?: { id: string }; rerun?: object };
  const news = [
    { ...report, occasion: [generation, status.handledRetry, rerun, ready?.lastTransitionTime, plan?.id] },
    ...(drift && drift.status !== 'False' ? [{ ...drift, state: 'ready', occasion: [drift.lastTransitionTime] }] : []),
  ];
  for (const { reason, message, state, occasion } of news) {
    const id = digest([uid, reason, occasion], 32);
    const to = receiversOf(receivers, object, reason, state === 'stalled');
    const known = status.notifications ?? [];
    if (to.length === 0 || known.some((one) => one.id === id)) continue;
    const unsent = { reason, message: excerpt(message, MESSAGE_LENGTH), time: new Date().toISOString(), to };
    status.notifications = [
      ...known.filter((one, index) => one.unsent || index > known.length - REMEMBERED),
      { id, unsent },
    ];
  }
}

export function unsentOf({ status }: Managed): Notification[] {
  return (status?.notifications ?? []).filter(({ unsent }) => unsent);
}

export function requestFor(format: Receiver['format'], notice: Notice): { contentType: string; body: object } {
  const { id, object, reason, message, time } = notice;
  const title = `${describeRef(object)}: ${reason}`;
  if (format === 'slack') return { contentType: 'application/json', body: slackMessage(title, message, id) };
  const { kind, namespace, name, uid } = object;
  return {
    contentType: 'application/cloudevents+json',
    body: {
      specversion: '1.0',
      id,
      source: ['/windlass', kind.toLowerCase(), namespace, name].filter(Boolean).join('/'),
      type: `dev.windlass.${reason}`,
      subject: describeRef(object),
      time,
      datacontenttype: 'application/json',
      data: { kind, namespace, name, uid, reason, message },
    },
  };
}

/** Slack reads no markup in a plain_text block. `text` is what it shows in a push notification, and holds no free text. */
function slackMessage(title: string, message: string, id: string): object {
  const plain = (text: string): object => ({ type: 'plain_text', text, emoji: false });
  const escaped = message.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return {
    text: title,
    mrkdwn: false,
    parse: 'none',
    unfurl_links: false,
    blocks: [
      { type: 'section', text: plain(excerpt(`${title}\n${escaped}`, 2900)) },
      { type: 'context', elements: [plain(`Notification ${id}`)] },
    ],
  };
}
