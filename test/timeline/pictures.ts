// Saves how the Temporal UI shows a run, for a person to look at. The README's picture is one of these.
import { join } from 'node:path';
import { launchChromium } from '../console/browser.js';

export async function savePictures(folder: string, uiUrl: string, runs: Map<string, { workflowId; runId }>) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    for (const [name, { workflowId, runId }] of runs) {
      await page.goto(`${uiUrl}/namespaces/default/workflows/${encodeURIComponent(workflowId)}/${runId}/timeline`);
      await page.locator('#event-history-timeline-graph').waitFor();
      await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
    }
  } finally {
    await browser.close();
  }
}
