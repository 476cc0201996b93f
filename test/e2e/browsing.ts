import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { openBrowser } from '../../tools/testbed/browser.ts';

/** Gives a function that opens a page. Any error on it fails the test, a refusal by its security policy too. */
export function withBrowser() {
  let browser;
  beforeAll(async () => void (browser = await openBrowser()));
  afterAll(() => browser?.close());
  return async (url, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (line) => line.type() === 'error' && !line.text().includes('net::') && errors.push(line.text()));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** Into the folder BATON_SCREENSHOTS, if that is set. */
export async function photograph(pageOrPart, name) {
  const folder = process.env.BATON_SCREENSHOTS;
  if (folder) await pageOrPart.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
}
