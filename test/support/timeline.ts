// Reads a run's history as the Temporal UI's timeline shows it. It shares no code with the product.
import { until } from './until.js';

const decode = (payload) => payload && JSON.parse(Buffer.from(payload.data).toString());
const timeOf = ({ eventTime }) => Number(eventTime.seconds) * 1000 + eventTime.nanos / 1e6;

const ENDINGS = {
  activityTaskCompletedEventAttributes: 'green',
  activityTaskFailedEventAttributes: 'red',
  activityTaskTimedOutEventAttributes: 'timed out',
  activityTaskCanceledEventAttributes: 'cancelled',
};

/** The ordinary activities, in the order in which they were scheduled. */
export function rowsIn(events) {
  return events
    .filter((event) => event.activityTaskScheduledEventAttributes)
    .map((scheduled) => {
      const endsIt = (event, key) => String(event[key]?.scheduledEventId) === String(scheduled.eventId);
      const key = Object.keys(ENDINGS).find((one) => events.some((event) => endsIt(event, one)));
      const end = events.find((event) => endsIt(event, key));
      return {
        title: decode(scheduled.userMetadata?.summary),
        step: decode(scheduled.activityTaskScheduledEventAttributes.input.payloads.at(-1)).step,
        colour: ENDINGS[key] ?? 'open',
        cause: end?.[key].failure?.message,
        from: timeOf(scheduled),
        to: end && timeOf(end),
      };
    });
}

export function timersIn(events): string[] {
  return events
    .filter((event) => event.timerStartedEventAttributes)
    .map((event) => decode(event.userMetadata?.summary));
}

/** Waits for the run to close. `shown` has each row's title, after a cross if it is not green. */
export async function timelineOf(handle) {
  const closed = await until(`${handle.workflowId} to end`, async () => {
    const run = await handle.describe();
    return run.closeTime && run;
  });
  const run = handle.client.getHandle(handle.workflowId, closed.runId);
  const history = await run.fetchHistory();
  const rows = rowsIn(history.events);
  const shown = rows.map(({ title, colour }) =>
    colour === 'green' ? title : `${colour === 'red' ? '✗' : colour} ${title}`,
  );
  return {
    run,
    history,
    runId: closed.runId,
    type: closed.type,
    status: closed.status.name,
    rows,
    shown,
    timers: timersIn(history.events),
  };
}

/** The Markdown under "Current details". */
export async function detailsOf(handle): Promise<string> {
  const { currentDetails } = await handle.query('__temporal_workflow_metadata');
  return currentDetails;
}
