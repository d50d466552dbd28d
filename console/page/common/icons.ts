import { html, type TemplateResult } from 'lit';

const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5Z';

/** Each state has a shape of its own, for those who cannot tell the colours apart. */
const PATHS = {
  ready: `${RING}M5.4 8.2l1.8 1.8l3.4-3.8`,
  working: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  waiting: `${RING}M8 4.75V8l2.2 1.4`,
  failed: `${RING}M5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2`,
  idle: `${RING}M5.5 8h5`,
  warning: 'M8 2.2l6.3 11.3H1.7ZM8 6.6v3M8 11.6v.01',
  info: `${RING}M8 7.5v3.4M8 5.2v.01`,
  check: 'M3.5 8.5l3 3l6-7',
  search: 'M7 2.25a4.75 4.75 0 1 0 0 9.5a4.75 4.75 0 0 0 0-9.5ZM10.5 10.5l3.25 3.25',
  external: 'M9.5 2.5h4v4M13.5 2.5l-6 6M11.5 9.5v3a1 1 0 0 1-1 1h-7a1 1 0 0 1-1-1v-7a1 1 0 0 1 1-1h3',
  retry: 'M13.2 9.5A5.4 5.4 0 1 1 12.4 4.9M13 2v3.3H9.7',
  suspend: 'M5.5 3.5v9M10.5 3.5v9',
  resume: 'M5 3.2v9.6L12.6 8Z',
  lock: 'M3.5 7h9v6.5h-9ZM5.5 7V5a2.5 2.5 0 0 1 5 0v2',
  box: 'M8 1.8l5.5 3v6.4l-5.5 3l-5.5-3V4.8ZM2.5 4.8l5.5 3l5.5-3M8 7.8v6.4',
  away: 'M2 2l12 12M5 5.6A3.4 3.4 0 0 0 4.8 12.4h7.4M7.2 3.7a4 4 0 0 1 4.7 3.2a2.8 2.8 0 0 1 2.4 3.9',
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): TemplateResult {
  return html`<svg class="icon icon-${name}" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}
