// Saves how the Temporal UI shows a run, for a person to look at. The README's picture is one of these.
import { join } from 'node:path';
import { launchChromium } from '../console/browser.js';

export async function savePictures(folder: string, uiUrl: string, runs: Map<string, { workflowId; runId }>) {
  const browser = await launchChromium();
  try {
    // The timeline scrolls inside the page, so only a tall window shows all of it.
    const page = await browser.newPage({ viewport: { width: 1280, height: 2400 } });
    for (const [name, { workflowId, runId }] of runs) {
      const run = `${uiUrl}/namespaces/default/workflows/${encodeURIComponent(workflowId)}/${runId}`;
      await page.goto(`${run}/timeline?sort=ascending`, { waitUntil: 'networkidle' });
      await page.locator('#event-history-timeline-graph').screenshot({ path: join(folder, `${name}.png`) });
    }
  } finally {
    await browser.close();
  }
}
