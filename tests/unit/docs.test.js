// The manual's code runs as a user would run it, and its links resolve.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { projectRoot } from '../../js/scripts/shell.js';
import { api } from '../support/api.js';
import { codeBlockPattern, findBrokenLinks } from '../support/markdown.js';

const listFiles = (directory, extension) =>
  readdirSync(join(projectRoot, directory)).filter((file) => file.endsWith(extension));
const readProjectFile = (path) => readFileSync(join(projectRoot, path), 'utf8');
const pages = [...listFiles('.', '.md'), ...listFiles('docs', '.md').map((file) => `docs/${file}`)];

// A user's project: the package, and the files that the manual names.
const projectDirectory = mkdtempSync(join(tmpdir(), 'cladence-docs-'));
beforeAll(() => {
  mkdirSync(join(projectDirectory, 'node_modules'));
  symlinkSync(projectRoot, join(projectDirectory, 'node_modules', 'cladence'), 'junction');
  symlinkSync(join(projectRoot, 'dist', 'cli.js'), join(projectDirectory, 'cladence'));
  const source = { model: 'birth-death', parameters: { lambda: 0.3, mu: 0.1 }, tips: 60, age: 20 };
  const { trees } = api.simulate({ ...source, count: 20, seed: 1 });
  writeFileSync(join(projectDirectory, 'tree.nwk'), api.writeTrees(trees[0]));
  writeFileSync(join(projectDirectory, 'posterior.trees'), api.writeTrees(trees, { format: 'nexus' }));
  const molecular = api.simulateRates(trees[0], { model: 'autocorrelated', seed: 1 }).trees;
  writeFileSync(join(projectDirectory, 'molecular.nwk'), api.writeTrees(molecular));
});
afterAll(() => rmSync(projectDirectory, { recursive: true }));

const runNode = (...args) => promisify(execFile)(process.execPath, args, { cwd: projectDirectory });

const listCodeBlocks = (page, expectedLanguage) =>
  [...readProjectFile(page).matchAll(codeBlockPattern)]
    .filter(([, , language]) => language === expectedLanguage)
    .map(([, , , code], index) => ({ page, number: index + 1, code }));

// The blocks of this page form one script. Those of the other pages are independent.
const studyPage = 'docs/worked-study.md';
const scriptBlocks = pages.filter((page) => page !== studyPage).flatMap((page) => listCodeBlocks(page, 'js'));

describe('code in the manual', () => {
  test.for(listCodeBlocks('docs/command-line.md', 'sh'))('$page, block $number', async ({ code }) => {
    const env = { ...process.env, PATH: `${projectDirectory}:${process.env.PATH}` };
    const { stdout } = await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', code], {
      cwd: projectDirectory,
      env,
    });
    expect(stdout).toContain('lambda');
    expect(stdout).not.toMatch(/\b(undefined|NaN)\b/);
  });

  test.for(scriptBlocks)('$page, block $number', async ({ code }) => {
    writeFileSync(join(projectDirectory, 'block.mjs'), code);
    const { stdout, stderr } = await runNode('block.mjs');
    expect(stderr).toBe('');
    expect(stdout).not.toMatch(/\b(undefined|NaN)\b/);
  });
});

describe('the worked study', () => {
  const joinCodeBlocks = (language) =>
    listCodeBlocks(studyPage, language)
      .map(({ code }) => code)
      .join('');
  let output;
  let results;

  beforeAll(async () => {
    const variables = '{ truth, hypotheses, best, diversity, rejections, intervals, decayIntervals }';
    const script = `${joinCodeBlocks('js')}await writeFile('study.json', JSON.stringify(${variables}));`;
    writeFileSync(join(projectDirectory, 'study.mjs'), script);
    output = await runNode('study.mjs');
    results = JSON.parse(readFileSync(join(projectDirectory, 'study.json'), 'utf8'));
  });

  test('prints the output that the page shows', () => {
    expect(output).toEqual({ stdout: joinCodeBlocks('text'), stderr: '' });
  });

  test('quotes only numbers from its code and output', () => {
    const listNumbers = (text) => text.match(/(?<![\w.])\d+(\.\d+)?(?![\d%])/g);
    const proseNumbers = listNumbers(readProjectFile(studyPage).replace(codeBlockPattern, ''));
    const knownNumbers = new Set(listNumbers(joinCodeBlocks('js') + output.stdout));
    expect(proseNumbers.filter((number) => !knownNumbers.has(number))).toEqual([]);
  });

  test('detects the slowdown, and does not identify its cause', () => {
    const { truth, hypotheses, best, diversity, rejections, decayIntervals } = results;
    const deltas = Object.fromEntries(hypotheses.map(({ hypothesis, delta }) => [hypothesis, delta]));
    expect(best.model).toBe(truth.model);
    expect(deltas.constant).toBeGreaterThan(4);
    expect(deltas.protracted).toBeLessThan(4);
    expect(diversity.delta).toBeLessThan(4);
    expect(rejections).toEqual({ [truth.model]: [], yule: expect.arrayContaining(['gamma']) });
    expect(decayIntervals[500][0]).toBeGreaterThan(0);
  });

  test('covers the true parameters, unless the missing species are ignored', () => {
    const { truth, intervals, decayIntervals } = results;
    for (const [name, value] of Object.entries(truth.parameters)) {
      expect(intervals[name][0]).toBeLessThan(value);
      expect(intervals[name][1]).toBeGreaterThan(value);
    }
    expect(decayIntervals[200][0]).toBeGreaterThan(truth.parameters.alpha);
  });
});

test.for(pages)('links in %s resolve', (page) => {
  expect(findBrokenLinks(projectRoot, page)).toEqual([]);
});

describe('examples', () => {
  // For each: the arguments of a minimal run, and the row count of its first table.
  const runs = {
    'bias-corrections.js': [['2'], 6],
    'clocks-and-shape.js': [['3'], 8],
    'duration-of-a-clade.js': [['tree.nwk', '70', '5'], 6],
    'duration-recovery.js': [['3'], 9],
    'model-recovery.js': [['1'], 12],
    'phase-type-table.js': [['tree.nwk'], 5],
  };

  test.for(listFiles('docs/examples', '.js').filter((file) => file !== 'statistics.js'))('%s', async (file) => {
    const [args, rowCount] = runs[file];
    const { stdout } = await runNode(join(projectRoot, 'docs', 'examples', file), ...args);
    expect(stdout.split('└')[0].match(/^│ +\d+ /gm)).toHaveLength(rowCount);
    expect(stdout).not.toMatch(/\b(undefined|NaN)\b/);
    expect(readProjectFile('docs/examples.md')).toContain(`node docs/examples/${file}`);
  });
});
