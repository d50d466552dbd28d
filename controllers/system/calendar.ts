// A cron expression as the calendars of a Temporal Schedule. Temporal's own parser differs from cron's, in that it wants
// both the day of the month and the day of the week to match.
import type { CalendarSpec, ScheduleSpec } from '@temporalio/client';
import { Problem } from '../../plan/problem.js';
import type { Cron } from '../../plan/system/cron.js';
import { messageOf } from '../../platform/errors.js';

const MONTHS = 'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER'.split(' ');
const DAYS = 'SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY'.split(' ');

/** L, H and #, but not the letters of JUL and THU. */
const EXTENSIONS = /#|(?<![a-z])[lh](?![a-z])|[a-z]{3}l/i;

type Expression = Pick<Cron, 'schedule' | 'timeZone' | 'field'>;

/** Throws a Problem that names the field. */
export async function scheduleSpecOf(cron: Expression): Promise<ScheduleSpec> {
  const { CronExpressionParser } = await import('cron-parser');
  const { schedule, field } = cron;
  const timezone = zoneOf(cron);
  try {
    const count = schedule.trim().split(/\s+/).length;
    if (count !== 5 && count !== 6 && !/^@\w+$/.test(schedule))
      throw new Error('give five fields, or six with seconds first');
    if (count > 1 && EXTENSIONS.test(schedule)) throw new Error('L, H and # are not supported');
    const parsed = CronExpressionParser.parse(schedule.trim().replace(/^@midnight$/, '@daily'), { tz: 'UTC' });
    if (!parsed.hasNext()) throw new Error('that time never comes');
    const { second, minute, hour, dayOfMonth, month, dayOfWeek } = parsed.fields;
    const time = {
      second: second.values,
      minute: minute.values,
      hour: hour.values,
      month: month.values.map((one) => MONTHS[one - 1]),
    };
    const days = [
      ...(dayOfMonth.isWildcard ? [] : [{ dayOfMonth: dayOfMonth.values }]),
      ...(dayOfWeek.isWildcard
        ? []
        : [{ dayOfWeek: [...new Set(dayOfWeek.values.map((one) => DAYS[Number(one) % 7]))] }]),
    ];
    const calendars = (days.length > 0 ? days : [{}]).map(
      (day) => ({ ...time, ...day, comment: schedule }) as CalendarSpec,
    );
    return { calendars, timezone };
  } catch (error) {
    throw new Problem(`${field}.schedule: "${schedule}" is not a cron expression: ${messageOf(error)}`);
  }
}

function zoneOf({ timeZone, field }: Expression): string | undefined {
  if (timeZone === undefined) return undefined;
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    // Intl answers with a zone's oldest name, which Temporal's host may no longer have.
    const spelled = known.toLowerCase() === timeZone.toLowerCase() ? known : timeZone;
    if (/^[A-Z][\w+-]*(\/[A-Z][\w+-]*)*$/.test(spelled)) return spelled;
  } catch {
    // Told below.
  }
  throw new Problem(`${field}.timeZone: "${timeZone}" is not an IANA time zone, such as Europe/Paris`);
}
