// The small pieces that every view is made of. Lit puts each value in as text, never as markup.
import { html, nothing } from 'lit';
import type { Problem, Row, StatusSummary } from '../../contract.js';
import { webAddress } from './addresses.js';
import { cluster } from './cluster.js';
import { icon, type IconName } from './icons.js';
import type { Content } from './view.js';

/** `NotStarted` as `Not started`. */
export function words(phase: string): string {
  return phase.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`);
}

export function sentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()).replace(/(?<![.!?\n])$/, '.');
}

/** Messages are shared with the terminal, and put commands in backticks. */
function withCommands(body: Content): Content {
  if (typeof body !== 'string') return body;
  return body.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part));
}

export function badge({ state, phase }: StatusSummary): Content {
  return html`<span class="badge ${state}">${icon(state)}<span>${words(phase)}</span></span>`;
}

/** Whether it is suspended, and its badge does not say so. */
export function isAlsoSuspended({ suspended, phase }: Row): boolean {
  return Boolean(suspended) && phase !== 'Suspended';
}

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
] as const;

export function age(time: string | undefined): Content {
  if (!time) return nothing;
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const [unit, length = 1] = UNITS.find(([, length]) => seconds >= length) ?? [];
  const text = unit ? `${Math.floor(seconds / length)}${unit} ago` : 'just now';
  return html`<time datetime=${time} title=${time}>${text}</time>`;
}

/** In place of an app's icon, which would have to come from the internet. */
export function monogram(title: string): Content {
  const hue = [...title].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7);
  return html`<span class="monogram" aria-hidden="true" .style=${`--hue: ${hue}`}>${[...title][0]}</span>`;
}

export function outLink(url: string | undefined, text: string | undefined = url, style = ''): Content {
  const href = webAddress(url);
  if (!href) return nothing;
  return html`<a class="out ${style}" href=${href} target="_blank" rel="noreferrer"
    ><span>${text}</span>${icon('external')}</a
  >`;
}

export function notice(tone: 'failed' | 'warning' | 'info' | 'ready', title: string, body?: Content): Content {
  return html`<div class="notice ${tone}" role=${tone === 'failed' ? 'alert' : 'status'}>
    ${icon(tone)}
    <div><strong>${title}</strong> <span class="prose">${withCommands(body)}</span></div>
  </div>`;
}

export function warnings(all: string[]): Content {
  return [...new Set(all)].map((warning) => notice('warning', '', warning));
}

const TITLES: Record<Problem['cause'], string> = {
  token: 'The token is not accepted',
  away: 'The cluster cannot be reached',
  forbidden: 'Not allowed',
  missing: 'Not found',
  refused: 'That did not work',
  fault: 'Something went wrong',
};

/** Why something that the user asked for was not done. */
export function refusal(problem: Problem | undefined): Content {
  return problem ? notice('failed', `${TITLES[problem.cause]}.`, sentence(problem.message)) : nothing;
}

export function saved(isSaved: boolean): Content {
  return html`<span class="saved" role="status">${isSaved ? html`${icon('check')}Saved` : nothing}</span>`;
}

export function blank(picture: IconName, title: string, body: Content, action?: Content): Content {
  return html`<div class="blank">
    <span class="picture">${icon(picture)}</span>
    <h2>${title}</h2>
    <p class="prose">${withCommands(body)}</p>
    ${action}
  </div>`;
}

/** What stands in for something that has not been read yet, or cannot be. */
export function pending(problem: Problem | undefined, action?: Content): Content {
  if (!problem) return html`<p class="loading" role="status">${icon('working')} Loading</p>`;
  if (problem.cause === 'away' && cluster.isAway) {
    return blank('away', 'Waiting for the cluster', 'This fills in by itself once it answers.');
  }
  const reload = html`<button class="button" @click=${() => location.reload()}>Try again</button>`;
  const pictures: Partial<Record<Problem['cause'], IconName>> = { away: 'away', forbidden: 'lock', missing: 'search' };
  return blank(
    pictures[problem.cause] ?? 'warning',
    TITLES[problem.cause],
    sentence(problem.message),
    action ?? (problem.cause in pictures ? nothing : reload),
  );
}

/** The same, for a view of the overview's rows. Undefined once they are there. */
export function pendingRows(): Content {
  if (cluster.health?.loaded) return undefined;
  return pending(cluster.isAway ? { cause: 'away', message: '' } : undefined);
}

export function card(title: string, body: Content, aside?: Content): Content {
  return html`<section class="card">
    <header>
      <h2>${title}</h2>
      ${aside}
    </header>
    ${body}
  </section>`;
}

export function crumbs(...trail: [text: string, href: string][]): Content {
  return html`<nav class="crumbs" aria-label="Breadcrumb">
    ${trail.map(([text, href]) => html`<a href=${href}>${text}</a>`)}
  </nav>`;
}

export function searchBox(label: string, value: string, changed: (event: Event) => void): Content {
  return html`<div class="search">
    ${icon('search')}
    <input
      type="search"
      aria-label=${label}
      placeholder=${label}
      aria-keyshortcuts="/"
      .value=${value}
      @input=${changed}
    />
    <kbd aria-hidden="true">/</kbd>
  </div>`;
}

/** Every word must be somewhere in the texts. */
export function matches(search: string, ...texts: (string | undefined)[]): boolean {
  if (!search) return true;
  const all = texts.join(' ').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}
