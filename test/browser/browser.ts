import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import which from 'which';
import { requireStaff } from '../../activities/core/tenants/staff.ts';
import { issueToken } from '../../activities/services/access/tokens.ts';

const SIZES = {
  desktop: { width: 1440, height: 900 },
  tablet: { width: 820, height: 1180 },
  phone: { width: 390, height: 844 },
};

/** For every free-text field. If it is ever taken as markup, the test that typed it fails. */
export const MARKUP = `<img src=x onerror=alert(1) data-injected><b data-injected>"bold" & 'brash'</b>`;

const FLAGS = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const found = process.env.CHROMIUM_PATH ?? names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!found) throw new Error('The browser tests need Chromium on PATH, or its path in CHROMIUM_PATH');
  return found;
}

/** Real Chromium for a test file's `stack`. Call it at the top level. */
export async function useBrowser(stack) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  afterAll(() => browser.close());

  /** A page in a new profile. The test fails on a script error, a breach of the security policy or injected markup. */
  async function visit(url, { size = 'desktop', cookies = [], ...options } = {}) {
    const context = await browser.newContext({
      baseURL: stack.url,
      viewport: SIZES[size],
      reducedMotion: 'reduce',
      ...options,
    });
    context.setDefaultTimeout(Number(process.env.BROWSER_TIMEOUT_MS ?? 30_000));
    await context.addCookies(cookies);
    const page = await context.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
    onTestFinished(async ({ task }) => {
      if (task.result?.state === 'fail') console.error(await page.locator('body').ariaSnapshot());
      const injected = await page.locator('[data-injected]').count();
      await context.close();
      expect({ faults, injected }).toEqual({ faults: [], injected: 0 });
    });
    await page.goto(url);
    return page;
  }

  /** The same, signed in. `who` is a role, or the id of someone hired. */
  async function visitAs(shop, who, url, options = {}) {
    const { token } = await issueToken(stack.db, await requireStaff(stack.db, shop.id, who), 'session', '1h');
    return visit(url, { ...options, cookies: [{ name: 'makegood_session', value: token, url: stack.url }] });
  }

  return { visit, visitAs };
}

/**
 * Fails on a serious accessibility finding, injected markup, or a page wider than its window. With SCREENSHOTS set to a
 * folder, it also saves the page there at each of `sizes`.
 */
export async function inspect(page, name, sizes = ['desktop', 'tablet']) {
  await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));

  const own_size = page.viewportSize();
  const too_wide = await page.evaluate('document.documentElement.scrollWidth > innerWidth');
  for (const size of process.env.SCREENSHOTS ? sizes : []) {
    await page.setViewportSize(SIZES[size]);
    await page.evaluate('scrollTo(0, 0)');
    await page.screenshot({
      path: `${process.env.SCREENSHOTS}/${name}-${size}.png`,
      fullPage: true,
      animations: 'disabled',
    });
  }
  await page.setViewportSize(own_size);
  const injected = await page.locator('[data-injected]').count();
  expect.soft({ name, serious, too_wide, injected }).toEqual({ name, serious: [], too_wide: false, injected: 0 });
}

/** The next request to `url` is carried out, but the page never hears. */
export const loseNextAnswer = (page, url) =>
  page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });
