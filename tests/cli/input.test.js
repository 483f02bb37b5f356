import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { getSharedPath, hasShared } from '../support/shared.js';
import { directory, expectFailure, getCsv, getJson, getOutput, runCommand, saveFile } from './command.js';
import { fit, formatNewick, tree } from './fixtures.js';

const newick = formatNewick(tree);
const withOutgroup = '(((A:1,B:1):1,(C:1.5,D:1.5):0.5):8,(O_1:1,O_2:1):9);';
saveFile('outgroup.nwk', withOutgroup);

test.each([
  ['standard input', '', newick],
  ['gzipped standard input, by name', '-', gzipSync(newick)],
  ['a named pipe', '<(cat tree.nwk)', ''],
])('trees are read from %s', async (_, file, input) => {
  expect(await getJson(`summarize ${file}`, input)).toEqual(api.summarize(tree));
});

test('a file that is still being written is read up to its size when opened', async () => {
  saveFile('growing.nwk', newick.repeat(2000));
  const timer = setInterval(() => appendFileSync(join(directory, 'growing.nwk'), newick), 2);
  const { stderr } = await runCommand('summarize growing.nwk --burnin 0.5 --thin 500').finally(() =>
    clearInterval(timer),
  );
  const treeCount = Number(/kept \d+ of (\d+) trees/.exec(stderr)[1]);
  expect(treeCount).toBeGreaterThan(2000);
  expect(treeCount).toBeLessThan(readFileSync(join(directory, 'growing.nwk')).length / newick.length);
});

test('several trees are reported as pooled', async () => {
  const { stderr, stdout } = await runCommand('fit posterior.nex.gz --model yule --independent --json');
  expect(JSON.parse(stdout).tips).toBe(1200);
  expect(stderr).toMatch(/30 trees were pooled/);
});

test.skipIf(!hasShared)('a published tree is read with its MEGA groups file', async () => {
  const stem = getSharedPath('data', 'corrtest', 'dosreis-mammals');
  expect(await getJson(`corrtest ${stem}.nwk --outgroup-file ${stem}.outgroup.txt`)).toMatchObject({
    tipCount: 271,
    pValueBelow: 0.001,
  });
});

describe('edits', () => {
  test('apply before the analysis', async () => {
    const clade = api.extractClade(tree, { tips: ['t1', 't9'] });
    const edited = api.rescale(api.dropTips(clade, ['t2', 't3']), { height: 50 });
    const flags = '--clade-tips t1,t9 --drop t2 --drop t3 --height 50';
    expect(await getJson(`summarize tree.nwk ${flags}`)).toEqual(api.summarize(edited));
    expect(await getOutput(`edit tree.nwk ${flags}`)).toBe(formatNewick(edited));
  });

  test('drop the outgroup unless --keep-outgroup is given', async () => {
    const args = 'fit outgroup.nwk --model yule --outgroup O_1,O_2';
    expect(await getJson(args)).toMatchObject({ tips: 4, origin: 2 });
    expect(await getJson(`${args} --keep-outgroup`)).toMatchObject({ tips: 6, origin: 10 });
  });

  test.each([
    ["R's write.csv", '"","x"\n"1","O_1"\n"2","O_2"\n'],
    ['curly quotes and non-breaking spaces', '“O\u00a01”, “O\u00a02”'],
    ['a MEGA groups file', 'O_1=outgroup\r\nO_2=outgroup\r\n'],
  ])('take a list of names from %s', async (_, list) => {
    saveFile('names.txt', list);
    for (const flag of ['--outgroup-file', '--drop-file'])
      expect(parseTree(await getOutput(`edit outgroup.nwk ${flag} names.txt`)).tipLabels).toEqual(['A', 'B', 'C', 'D']);
  });

  test('--make-ultrametric refuses fossils, which --drop-extinct removes', async () => {
    saveFile('fossil.nwk', '(((A:2,F:1):1,B:3):1,(C:2,D:2):2);');
    await expectFailure('edit fossil.nwk --make-ultrametric', 1, /--tolerance is 0.05.*--drop-extinct.*cladence date/);
    expect(await getJson('summarize fossil.nwk --drop-extinct')).toMatchObject({
      tips: 4,
      height: 4,
      ultrametric: true,
    });
    expect(await getJson('summarize fossil.nwk --make-ultrametric --tolerance 0.5')).toMatchObject({
      tips: 5,
      ultrametric: true,
    });
  });

  test('keep the same tips in every tree of a sample, and report the share of the clade', async () => {
    const sample = `${'(((A:1,B:1):1,C:2):1,(D:1,E:1):2);'.repeat(3)}(((A:1,D:1):1,C:2):1,(B:1,E:1):2);`;
    const { stdout, stderr } = await runCommand('edit --clade-tips A,B,C', sample);
    expect(api.readTrees(stdout).trees.map(({ tipLabels }) => tipLabels.toSorted().join(''))).toEqual(
      Array(4).fill('ABC'),
    );
    expect(stderr).toMatch(/same 3 tips in every tree; they are a clade in 75%/);
  });

  test("keep each tree's own clade where the trees have different tips", async () => {
    const trees = '((A:1,B:1)X:1,C:2);((D:1,E:1)X:1,F:2);';
    expect((await getCsv('edit --clade X', trees)).map(({ newick }) => parseTree(newick).tipLabels.join(''))).toEqual([
      'AB',
      'DE',
    ]);
  });
});

describe('edit', () => {
  const annotated = '#NEXUS begin trees; tree one = [&R] ((A[&rate=2]:1,B:1)[&posterior=0.9]:1,C:2); end;';

  test('writes plain Newick, and NEXUS with its annotations', async () => {
    expect(await getOutput('edit', annotated)).toBe('((A:1,B:1):1,C:2);\n');
    const written = parseTree(await getOutput('edit --format nexus', annotated));
    expect(written).toMatchObject({ name: 'one', annotations: parseTree(annotated).annotations });
  });

  test('warns that Newick omits weights', async () => {
    const { stderr } = await runCommand('edit', '[&W 0.9] ((A,B),C); [&W 0.1] ((A,C),B);');
    expect(stderr).toMatch(/weights.*--format nexus/);
  });

  test('divides a MrBayes tree by its clock rate once, with a notice', async () => {
    const text =
      '#NEXUS begin trees; tree gen = [&R] [&clockrate=0.002] ((A:0.02,B:0.02):0.04,(C:0.04,D:0.04):0.02); end;';
    const { stdout, stderr } = await runCommand('edit --format nexus', text);
    expect(stderr).toMatch(/warning: .*clock/);
    expect((await getJson('summarize', stdout)).height).toBeCloseTo(30, 9);
  });
});

describe('--branching-times', () => {
  test('takes files saved on Windows', async () => {
    saveFile('ages.txt', `\ufeff${[...api.branchingTimes(tree)].join('\r\n')}`);
    saveFile('marked.json', `\ufeff${JSON.stringify(fit)}`);
    const { parameters } = await getJson('bootstrap ages.txt --branching-times --fit marked.json --replicates 5');
    expect(parameters.lambda.estimate).toBe(fit.parameters.lambda);
  });

  test('does not take node numbers for ages', async () => {
    const ages = [12.5, 8.25, 6.5, 4.5, 2.25, 1.5].map((age, index) => `${index + 8}\t${age}\n`).join('');
    expect(await getJson('fit --branching-times --model yule', ages)).toMatchObject({ tips: 7, origin: 12.5 });
  });

  test('names the cause for UTF-16 text, and for a tree', async () => {
    saveFile('wide.txt', Buffer.from('\ufeff3 2 1', 'utf16le'));
    await expectFailure('fit wide.txt --branching-times --model yule', 1, /wide\.txt: .*UTF-16/);
    await expectFailure('fit tree.nwk --branching-times --model yule', 1, /^.{0,40}holds a tree.{0,80}\n$/);
  });
});
