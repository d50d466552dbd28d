// The end of a failed step's log. It is stored in a ControllerRevision for as long as status names that revision.
import type { AppDeploymentStatus } from '../api/app-deployment.js';
import type { CommonStatus, KeptLog } from '../api/schema.js';
import type { SystemStatus } from '../api/system.js';

export const KEPT_LOG_BYTES = 64 * 1024;

/** What the revision holds. */
export interface LogContent {
  text: string;
  /** Earlier output was left out. */
  truncated?: boolean;
  pod?: string;
  container?: string;
  /** In place of a pod, the package and its method. */
  provisioner?: string;
}

type WithLogs = CommonStatus & Pick<SystemStatus, 'versions'> & Pick<AppDeploymentStatus, 'plan' | 'drift'>;

/** Each is named beside the failure or the plan that it explains, so it is dropped from status together with that. */
export function keptLogsOf(status: WithLogs | undefined): KeptLog[] {
  const { failure, work, plan, drift, versions = [] } = status ?? {};
  const holders = [failure, work, plan, drift, ...versions.map((version) => version.failure)];
  const logs = holders.flatMap((holder) => holder?.logs ?? []);
  return [...new Map(logs.map((log) => [log.revision, log])).values()];
}

/** More than is kept, because redaction and the removal of colour codes shorten it. */
const WINDOW = 4 * KEPT_LOG_BYTES;
/** The window can begin in the middle of a secret, which redaction would not recognise. So much of it is left out. */
const UNSAFE_START = 16 * 1024;

/** Holds the end of a log of any length. */
export class LogTail {
  #text = '';
  #isCut = false;

  add(text: string): void {
    this.#text += text;
    if (this.#text.length < 2 * WINDOW) return;
    this.#text = this.#text.slice(-WINDOW);
    this.#isCut = true;
  }

  /** Redacts first and cuts afterwards, at the start of a line if it can. */
  read(redact: (text: string) => string): Pick<LogContent, 'text' | 'truncated'> {
    const safe = redact(printable(this.#text)).slice(this.#isCut ? UNSAFE_START : 0);
    const bytes = new TextEncoder().encode(safe);
    if (!this.#isCut && bytes.length <= KEPT_LOG_BYTES) return { text: safe };
    const end = new TextDecoder().decode(bytes.subarray(-KEPT_LOG_BYTES));
    return { text: end.replace(/^.*\n(?=\s*\S)|^\S{0,80}[ \t]|^\ufffd+/, ''), truncated: true };
  }
}

/** With its lines, and without control codes. A colour code in the middle of a secret would hide it from redaction. */
export function printable(text: string): string {
  return (
    text
      // eslint-disable-next-line no-control-regex -- colour codes begin with ESC
      .replace(/\u001b\[[0-9;?]*[A-Za-z]/g, '')
      .replace(/\r\n?/g, '\n')
      .replace(/(?![\n\t])\p{Cc}/gu, ' ')
  );
}
