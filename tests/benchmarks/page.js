// The workbench's responsiveness in Chromium: `npm run site && node tests/benchmarks/page.js`.
// Name some of the `parts` below to run only those, with a row for each step.
// `--baseline DIRECTORY` also times the first result of another built site, in alternate rounds.
import { resolve as resolvePath } from 'node:path';
import { parseArgs } from 'node:util';
import { load } from 'cladence/sync';
import { launchChromium } from '../browser/browsers.js';
import { serveLibrary, serveSite } from '../browser/workbench.js';
import { formatNumber, printTable } from './timing.js';

const { values: options, positionals: requestedParts } = parseArgs({
  options: { baseline: { type: 'string' } },
  allowPositionals: true,
});
const api = await load();
const baseline = options.baseline && (await serveSite(resolvePath(options.baseline)));
const [site, library, browser] = await Promise.all([serveSite(), serveLibrary(), launchChromium()]);

const dated = (tips, count = 1) =>
  api.simulate({ model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, tips, count, seed: 11 }).trees;
const molecular = (tips) => api.simulateRates(dated(tips)[0], { model: 'autocorrelated', seed: 11 }).trees;
const caterpillar = (tips) =>
  `${'('.repeat(tips - 1)}t0:1${Array.from({ length: tips - 1 }, (_, i) => `,t${i + 1}:${i + 1}):1`).join('')};`;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const isDetailed = requestedParts.length > 0;
const rows = [];
const report = (title, milliseconds) => rows.push([title, formatNumber(milliseconds)]);

/** Runs in the page. Playwright's own locators would add long tasks of their own. */
function installUser() {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const named = (selector, text) =>
    [...document.querySelectorAll(selector)].find((e) => (e.ariaLabel ?? e.textContent).includes(text));
  const until = (isTrue) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => check());
      const check = () => isTrue() && resolve(observer.disconnect());
      observer.observe(document, {
        subtree: true,
        childList: true,
        characterData: true,
        attributeFilter: ['aria-busy', 'data-state'],
      });
      check();
    });
  const settle = async () => {
    for (let round = 0; round < 3; round++) {
      await frame();
      await until(() => !document.querySelector('.job, .pending, .viewer[aria-busy=true], .plot:empty:not([hidden])'));
    }
    const problem = document.querySelector('.failure, .error');
    if (problem) throw new Error(problem.textContent);
  };
  // Keeps each download, so that a step can wait for it and open it again.
  const saving = () =>
    new Promise((resolve) => {
      URL.createObjectURL = (file) => {
        resolve(file);
        return '';
      };
      HTMLAnchorElement.prototype.click = function () {
        if (!this.download) HTMLElement.prototype.click.call(this);
      };
    });
  window.user = {
    async save(text) {
      const [file] = await Promise.all([saving(), this.press(text)]);
      window.file = new File([file], 'saved');
    },
    frame,
    until,
    settle,
    drop(file) {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(file);
      dispatchEvent(new DragEvent('drop', { dataTransfer }));
    },
    press(text) {
      named('button, nav a, label', text).click();
      return settle();
    },
    type(selector, text) {
      for (const field of document.querySelectorAll(selector)) {
        field.value = text;
        field.dispatchEvent(new Event('input'));
      }
      return frame();
    },
  };
}

async function newPage() {
  // The server would otherwise compress each file anew, on the cores that are being timed.
  const extraHTTPHeaders = { 'Accept-Encoding': 'identity' };
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, extraHTTPHeaders });
  await page.addInitScript(installUser);
  return page;
}

/** From the start of navigation, with empty caches, to the frame that shows β of a tree dropped at once. */
async function measureFirstResult(url, text) {
  const page = await newPage();
  await page.addInitScript((tree) => {
    window.shownAt = (async () => {
      await user.until(() => document.querySelector('main'));
      user.drop(new File([tree], 'tree.nwk'));
      await user.until(() => / to /.test(document.querySelector('.facts')?.textContent));
      await user.frame();
      return performance.now();
    })();
  }, text);
  // A new profile is busy for a moment, which a user's open browser is not.
  await page.waitForTimeout(500);
  await page.goto(url, { waitUntil: 'commit' });
  const time = await page.evaluate(() => window.shownAt);
  await page.close();
  return time;
}

/** The longest task of the page's main thread during `act`, in processor time, which other programs hardly change. */
async function measureLongestTask(page, name) {
  await browser.startTracing(page, { categories: ['toplevel'] });
  if (name === 'reload') await page.reload();
  await page.evaluate(steps[name]);
  // The analysis is stored a moment after each change, and that work belongs to the step.
  await page.evaluate(() => user.until(() => !document.querySelector('.storage[data-state=saving]')));
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const threads = traceEvents
    .filter(({ args }) => args?.name === 'CrRendererMain')
    .map(({ pid, tid }) => `${pid} ${tid}`);
  const tasks = traceEvents.filter(({ pid, tid, tdur }) => tdur && threads.includes(`${pid} ${tid}`));
  return tasks.reduce((most, { tdur }) => Math.max(most, tdur), 0) / 1000;
}

const steps = {
  open: () => user.settle(user.drop(window.file)),
  zoom: async () => {
    for (let step = 0; step < 14; step++) await user.press('Zoom in');
  },
  search: () => user.type('[type=search]', 't1'),
  shape: () => user.press('Shape'),
  models: async () => {
    await user.press('Models');
    await user.settle(document.querySelector('[name=coverage][value=complete]').click());
    await user.press('Only those that I tick');
    for (const model of ['yule', 'birth-death', 'weibull']) document.querySelector(`[name="model.${model}"]`).click();
    await user.press('Fit the models');
  },
  'default models': async () => {
    await user.press('Models');
    await user.settle(document.querySelector('[name=coverage][value=complete]').click());
    await user.press('The default set');
    await user.press('Fit the models');
  },
  bootstrap: () => user.press('Run the bootstrap'),
  adequacy: () => user.press('Test adequacy'),
  CorrTest: () =>
    user
      .press('CorrTest')
      .then(() => user.type('[name=replicates]', '100'))
      .then(() => user.press('Run CorrTest')),
  simulate: () =>
    user
      .press('Simulate')
      .then(() => user.type('[name=count]', '1000'))
      .then(() => user.settle(document.querySelector('.primary').click())),
  'drop a clade': async () => {
    await user.press('Tree');
    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowDown']) {
      document.querySelector('canvas').dispatchEvent(new KeyboardEvent('keydown', { key }));
      await user.frame();
    }
    await user.press('Drop it');
  },
  report: () => user.press('Export').then(() => user.save('Download the report')),
  SVG: () => user.save('SVG: '),
  save: () => user.press('Export').then(() => user.save('Save the analysis')),
  reload: () => user.until(() => document.querySelector('.subject')).then(user.settle),
  reopen: () => user.settle(user.drop(window.file)),
};

async function measureSession(title, text, names) {
  const page = await newPage();
  await page.goto(site.url);
  await page.evaluate((content) => {
    window.file = new File([content], 'trees');
  }, text);
  const times = [];
  for (const name of names) times.push(await measureLongestTask(page, name));
  const longest = Math.max(...times);
  report(`longest task, ${title} (${names[times.indexOf(longest)]})`, longest);
  if (isDetailed) for (const [index, name] of names.entries()) report(`… ${name}`, times[index]);
  await page.close();
}

async function measureAborts() {
  const page = await browser.newPage();
  await page.goto(library.url);
  const times = await page.evaluate(async () => {
    const cladence = await import(location.href);
    const { trees } = await cladence.simulate({ model: 'yule', parameters: { lambda: 1 }, tips: 300, seed: 1 });
    const fit = await cladence.fit(trees, { model: 'birth-death' });
    const rounds = [];
    for (let round = 0; round < 9; round++) {
      const controller = new AbortController();
      const job = cladence.bootstrap(trees, fit, { replicates: 1e6, signal: controller.signal });
      await new Promise((resolve) => setTimeout(resolve, 300));
      const start = performance.now();
      controller.abort();
      await job.catch(() => {});
      const settled = performance.now() - start;
      await cladence.summarize(trees[0]);
      rounds.push({ settled, next: performance.now() - start });
    }
    return rounds;
  });
  report('an abort settles, worst of 9', Math.max(...times.map(({ settled }) => settled)));
  report('the next call answers after it, median', median(times.map(({ next }) => next)));
  await page.close();
}

const write = (trees) => api.writeTrees(trees);
const parts = {
  async load() {
    const [text, roundCount] = [write(dated(300)), 21];
    const [times, baselineTimes] = [[], []];
    for (let round = 0; round < roundCount; round++) {
      times.push(await measureFirstResult(site.url, text));
      if (baseline) baselineTimes.push(await measureFirstResult(baseline.url, text));
    }
    report(`first result after loading, median of ${roundCount}`, median(times));
    if (baseline) report('the same on the baseline site', median(baselineTimes));
  },
  abort: measureAborts,
  small: () =>
    measureSession('300 tips', write(dated(300)), [
      'open',
      'shape',
      'models',
      'bootstrap',
      'adequacy',
      'default models',
      'simulate',
      'report',
      'save',
    ]),
  labelled: () => measureSession('5,000 tips', write(dated(5000)), ['open', 'SVG']),
  large: () =>
    measureSession('100,000 tips', write(dated(1e5)), [
      'open',
      'zoom',
      'search',
      'SVG',
      'shape',
      'models',
      'reload',
      'drop a clade',
      'save',
      'reopen',
    ]),
  caterpillar: () =>
    measureSession('caterpillar of 100,000 tips', caterpillar(1e5), ['open', 'zoom', 'search', 'shape']),
  rates: () =>
    measureSession('100,000 tips in substitutions', write(molecular(1e5)), [
      'open',
      'CorrTest',
      'zoom',
      'SVG',
      'save',
      'reopen',
    ]),
  huge: () => measureSession('1,000,000 tips', write(dated(1e6)), ['open', 'zoom', 'search', 'shape']),
  sample: () =>
    measureSession('2,000 trees of 100 tips', write(dated(100, 2000)), ['open', 'shape', 'models', 'save', 'reopen']),
};

try {
  for (const [name, run] of Object.entries(parts)) if (!isDetailed || requestedParts.includes(name)) await run();
  printTable(['Job', 'ms'], rows);
} finally {
  await Promise.all([site.close(), baseline?.close(), library.close(), browser.close()]);
}
