// Drives the built workbench as a user would: by the accessible names of what is on the page.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { csvParse } from 'd3-dsv';
import { preview } from 'vite';
import { servePages } from '../../js/scripts/pages.js';
import { projectRoot } from '../../js/scripts/shell.js';

/** Serves site/, or the built site in `directory`, from a sub-path on a free port. */
export async function serveSite(directory) {
  const server = await servePages({ base: '/lab/tools/cladence/', port: 0, directory });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

/** Serves the built library, and gives the address of its entry for browsers. */
export async function serveLibrary() {
  const build = { outDir: join(projectRoot, 'dist') };
  const server = await preview({ configFile: false, logLevel: 'warn', appType: 'mpa', build, preview: { port: 0 } });
  return { url: `${server.resolvedUrls.local[0]}browser.js`, close: () => server.close() };
}

export class Workbench {
  /** Uncaught errors and console errors, such as violations of the content security policy. */
  errors = [];
  requests = [];

  static async open(browser, url, { initScript, ...contextOptions } = {}) {
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...contextOptions });
    if (initScript) await context.addInitScript(initScript);
    return Workbench.openInContext(context, url);
  }

  static async openInContext(context, url) {
    const workbench = new Workbench(await context.newPage());
    await workbench.page.goto(url);
    return workbench;
  }

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(60_000);
    page.context().on('request', (request) => this.requests.push(request.url()));
    page.on('pageerror', (error) => this.errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
  }

  close = () => this.page.context().close();
  getCard = (name) => this.page.getByRole('region', { name, exact: true });
  getButton = (name, scope = this.page) => scope.getByRole('button', { name, exact: true });
  getField = (name, scope = this.page) => scope.getByLabel(name, { exact: true });
  readCard = (name) => this.getCard(name).innerText();
  readFailure = () => this.page.locator('.failure').innerText();
  readSubject = () => this.page.locator('.subject').innerText();
  readErrors = () => this.page.locator('.failure, .error').allInnerTexts();

  /** Returns the error that stands at a field. */
  readFieldError = (name, scope) => this.getField(name, scope).locator('xpath=..').getByRole('alert').innerText();

  /** Waits for two frames with no job, since one job's result may start another after the next frame. */
  waitUntilIdle = () =>
    this.page.evaluate(async () => {
      for (let idleFrameCount = 0; idleFrameCount < 2;) {
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        idleFrameCount = document.querySelector('.job, .pending, .viewer[aria-busy=true]') ? 0 : idleFrameCount + 1;
      }
    });

  waitUntilStored = () => this.page.locator('.storage[data-state=saved]').waitFor();

  async reload() {
    await this.page.reload();
    await this.waitUntilIdle();
  }

  async clickButton(name, scope) {
    await this.getButton(name, scope).click();
    await this.waitUntilIdle();
  }

  async fillFields(values, scope) {
    for (const [name, value] of Object.entries(values)) await this.getField(name, scope).fill(String(value));
  }

  async goTo(view) {
    await this.page.getByRole('navigation').getByRole('link', { name: view }).click();
    await this.page.locator('nav [aria-current]', { hasText: view }).waitFor();
    await this.waitUntilIdle();
  }

  async dropFile(name, content) {
    await this.page.locator('main').waitFor();
    const dataTransfer = await this.page.evaluateHandle(
      ([name, base64]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
        return transfer;
      },
      [basename(name), Buffer.from(content).toString('base64')],
    );
    await this.page.dispatchEvent('main', 'drop', { dataTransfer });
    await this.waitUntilIdle();
  }

  async pickFile(button, file) {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.getButton(button).click()]);
    await chooser.setFiles(file);
    await this.waitUntilIdle();
  }

  async openExample(title) {
    await this.page.getByRole('button', { name: new RegExp(`^${title}`) }).click();
    await this.getCard('Summary').waitFor();
  }

  /** Opens a `details` element, unless it is open. */
  async expandSection(summary, scope = this.page) {
    const element = scope.locator('summary', { hasText: summary }).first();
    if (!(await element.evaluate(({ parentElement }) => parentElement.open))) await element.click();
  }

  /** Returns a table as the page shows it: an object for each row, without group headings. */
  async readTable(name) {
    const table = this.page.getByRole('table', { name, exact: true });
    const [header, ...rows] = await table.evaluate(({ rows }) =>
      [...rows]
        .filter((row) => !row.matches('.group'))
        .map(({ cells }) => [...cells].map(({ textContent }) => textContent.trim())),
    );
    return rows.map((cells) => Object.fromEntries(header.map((column, index) => [column, cells[index]])));
  }

  readFacts(card) {
    return this.getCard(card).evaluate((element) =>
      Object.fromEntries([...element.querySelectorAll('dt')].map((dt) => [dt.textContent, dt.nextSibling.textContent])),
    );
  }

  waitForFigure = (name) => this.page.getByRole('figure', { name, exact: true }).locator('svg').waitFor();

  /** Waits until every figure of the view is drawn or has failed. */
  waitForFigures = () => this.page.locator('[aria-busy=true]:not(button)').first().waitFor({ state: 'detached' });

  async downloadFile(button) {
    const [file] = await Promise.all([this.page.waitForEvent('download'), this.getButton(button).click()]);
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') };
  }

  downloadText = async (button) => (await this.downloadFile(button)).text;

  downloadCsv = async (subject, format = 'CSV') =>
    csvParse((await this.downloadText(`${format}: ${subject}`)).replace(/^\uFEFF/, ''));

  /** Goes to Export and returns the text of the saved analysis. */
  async saveAnalysis() {
    await this.goTo('Export');
    return this.downloadText('Save the analysis');
  }

  async selectModel(title) {
    await this.page.getByRole('table').getByRole('radio', { name: title, exact: true }).check();
    await this.waitUntilIdle();
  }

  /** Answers the questions of Models and fits. `models` are names; `fields` are filled by label. */
  async fitModels({ models, totalSpecies, schemes = ['uniform'], fields = {} } = {}) {
    await this.goTo('Models');
    await this.page.locator(`[name=coverage][value=${totalSpecies ? 'partial' : 'complete'}]`).check();
    if (totalSpecies) {
      await this.fillFields({ 'Living species in the clade': totalSpecies });
      for (const scheme of schemes) await this.page.locator(`[name="scheme.${scheme}"]`).check();
    }
    if (models) {
      await this.expandSection('Choose models');
      await this.getField('Only those that I tick').check();
      for (const model of models) await this.page.locator(`[name="model.${model}"]`).check();
    }
    for (const section of Object.keys(fields).length > 0 ? ['Add data', 'More options'] : [])
      await this.expandSection(section);
    await this.fillFields(fields);
    await this.clickButton('Fit the models');
  }

  async runReplicates(card, action, { replicates, seed = '' }) {
    await this.fillFields({ Replicates: replicates, Seed: seed }, this.getCard(card));
    await this.clickButton(action);
  }

  /** Samples the posterior of the selected model. `fields` are filled by label. */
  async samplePosterior(fields = {}) {
    const card = this.getCard('Posterior');
    await this.expandSection('Priors and sampler options', card);
    await this.fillFields(fields, card);
    await this.clickButton('Sample the posterior');
  }

  async searchTree(text) {
    await this.getField('Find a tip or clade').fill(text);
    await this.getField('Find a tip or clade').press('Enter');
  }
}

/** Parses a number as the page writes it. */
export const parseNumber = (text) => Number.parseFloat(text.replaceAll('−', '-').replaceAll(',', ''));
