// Real Chromium, and what is checked of every screen.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Page } from 'playwright-core';

import { searchPath } from '../../local-cluster/programs/files.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const SCREENSHOTS = process.env.CONSOLE_SCREENSHOTS;

export const WIDE = { width: 1280, height: 760 };
export const NARROW = { width: 375, height: 720 };

export function launchChromium() {
  const [executablePath] = process.env.CHROMIUM
    ? [process.env.CHROMIUM]
    : NAMES.flatMap((name) => searchPath(name, process.env.PATH));
  if (!executablePath) {
    throw new Error(`These tests need Chromium. Put ${NAMES.join(' or ')} on PATH, or set CHROMIUM to its path.`);
  }
  return chromium.launch({ executablePath });
}

const FAULTS = new WeakMap<object, string[]>();

/** They fail the test when it ends, so that one run shows them all. */
export function faultsOf(context: object) {
  if (!FAULTS.has(context)) FAULTS.set(context, []);
  return FAULTS.get(context);
}

async function violations(page: Page, runOnly: string[]) {
  const options = { runOnly, iframes: false, preload: false, resultTypes: ['violations'] };
  return page.evaluate(
    `axe.run(${JSON.stringify(options)}).then(({ violations }) =>
      violations.map(({ id, nodes }) => id + ': ' + nodes[0].target + ' ' + nodes[0].failureSummary))`,
  );
}

async function keep(page: Page, name: string) {
  if (!SCREENSHOTS) return;
  mkdirSync(SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage: true });
}

/** The screen passes WCAG AA in light and dark, and fits a phone. With CONSOLE_SCREENSHOTS, it is kept in that folder. */
export async function inspect(page: Page, name: string) {
  if (!(await page.evaluate('window.axe !== undefined'))) await page.evaluate(axe.source);
  const faults = await violations(page, ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa']);
  await keep(page, name);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize(NARROW);
  await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))');
  faults.push(...(await violations(page, ['color-contrast'])).map((fault) => `dark: ${fault}`));
  if ((await page.evaluate('document.documentElement.scrollWidth')) > NARROW.width) faults.push('it scrolls sideways');
  await keep(page, `${name}.narrow`);
  await page.setViewportSize(WIDE);
  await page.emulateMedia({ colorScheme: 'light' });
  faultsOf(page.context()).push(...faults.map((fault) => `${name}: ${fault}`));
}

/** Presses Tab until the element has the focus, and then the key. */
export async function byKeyboard(page: Page, locator, key = 'Enter') {
  await locator.waitFor();
  for (let presses = 0; !(await locator.evaluate((element) => element.matches(':focus'))); presses++) {
    if (presses > 60) throw new Error(`Tab does not reach ${locator}`);
    await page.keyboard.press('Tab');
  }
  if (key) await page.keyboard.press(key);
}

export const button = (within, name: string) => within.getByRole('button', { name, exact: true });
export const link = (within, name: string) => within.getByRole('link', { name, exact: true });
export const sees = (within, text: string | RegExp) => within.getByText(text).first().waitFor();
