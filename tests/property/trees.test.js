import { readTrees } from 'cladence';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { createRandom, formatUnrootedNewick, randomShape, shuffleItems } from '../support/shapes.js';
import { computeTipDistances, getTreeContent } from '../support/trees.js';

const assertProperty = (numRuns, ...property) => fc.assert(fc.property(...property), { seed: 1, numRuns });

const label = fc.oneof(
  fc.constantFrom('', 'end', 'tree', 'begin', '#NEXUS', 'Iteration', '0', '25', '5e-3', '\uFEFF'),
  fc.string({ unit: fc.constantFrom(...'ab1 _\'"()[]{},:;=*&\t\0é熊🐸') }),
  fc.string({ unit: 'binary' }).filter((text) => !/[\r\n]/.test(text)),
);
const length = fc.oneof(fc.constant(Number.NaN), fc.nat(3), fc.double({ noDefaultInfinity: true }));
const annotation = fc.constantFrom('', '', '[&a={1,2},b="];"]', '[&&NHX:S=x]', "[it's [so]][&c]");
const { node: shape } = fc.letrec((tie) => ({
  node: fc.record({
    label,
    length,
    annotation,
    children: fc.oneof({ maxDepth: 4 }, fc.constant([]), fc.array(tie('node'), { maxLength: 4 })),
  }),
}));

const flatten = (node) => [node, ...node.children.flatMap(flatten)];
const formatLength = (value) => (Number.isNaN(value) ? '' : `:${Object.is(value, -0) ? '-0' : value}`);
const formatNewick = ({ label, length, annotation, children }) =>
  `${children.length > 0 ? `(${children.map(formatNewick)})` : ''}'${label.replaceAll("'", "''")}'${annotation}${formatLength(length)}`;

test('what is written reads back to the same bits and labels', async () => {
  await assertProperty(
    1000,
    fc.array(shape, { minLength: 1, maxLength: 3 }),
    fc.constantFrom('newick', 'nexus'),
    (shapes, format) => {
      const trees = shapes.map((root) => parseTree(`${formatNewick(root)};`));
      const nodes = shapes.flatMap(flatten);
      expect(trees.flatMap((tree) => tree.labels)).toEqual(nodes.map((node) => node.label));
      expect(trees.flatMap((tree) => [...tree.lengths])).toEqual(nodes.map((node) => node.length));
      expect(trees.flatMap((tree) => tree.annotations)).toEqual(nodes.map((node) => node.annotation));
      expect(api.readTrees(api.writeTrees(trees, { format })).trees.map(getTreeContent)).toEqual(
        trees.map(getTreeContent),
      );
    },
  );
});

const files = [
  "((A:0.1,'B c':2e-3)95:1[&x={1,2}],C:3);\n(A,(B,C));\n",
  "#NEXUS\nbegin taxa; taxlabels A B 'C d'; end;\nbegin trees;\ntranslate 1 A, 2 B, 3 'C d';\ntree a = [&R] ((1:1,2:1):1,3:2);\ntree b = (1,2,3);\nend;\n",
  "#NEXUS\nbegin data; matrix 'a;b' ACGTACGTACGTACGT[x;] B ACGTACGTAC'GT;\nend;\nbegin trees;\ntree a = [&W 1/2][&clockrate=2] (A:NA,B:1);\nend;\n",
  'Iteration\tPrior\tpsi\n0\t-1.5\t((A[&index=1]:1,B:1):1,C:2):0;\n10\t-2\t(A:1,B:1):0;\n',
];
const change = fc.tuple(
  fc.nat(200),
  fc.nat(3),
  fc.string({ unit: fc.constantFrom(...'()[],:;\'"= \n\r1.eé'), maxLength: 2 }),
);
const mutated = fc
  .tuple(fc.constantFrom(...files), fc.array(change, { minLength: 1, maxLength: 3 }))
  .map(([file, changes]) =>
    changes.reduce(
      (text, [offset, cut, added]) =>
        text.slice(0, offset % text.length) + added + text.slice((offset % text.length) + cut),
      file,
    ),
  );

function captureOutcome(read) {
  try {
    return read();
  } catch (error) {
    return error;
  }
}

test('a mutated file gives valid trees or an error with its location', async () => {
  await assertProperty(5000, mutated, (text) => {
    const outcome = captureOutcome(() => api.readTrees(text));
    if (outcome instanceof Error) {
      expect(['syntax', 'unsupported-format']).toContain(outcome.code);
      const line = text.split(/\r\n?|\n/)[outcome.line - 1];
      if (outcome.code === 'syntax') expect(outcome.column).toBeLessThanOrEqual(line.length + 1);
    } else {
      expect(api.readTrees(api.writeTrees(outcome.trees)).trees.map(getTreeContent)).toEqual(
        outcome.trees.map(getTreeContent),
      );
    }
  });
});

test('where a chunk ends makes no difference', async () => {
  const toPlainData = (outcome) =>
    outcome.trees ? { ...outcome, trees: outcome.trees.map(getTreeContent) } : outcome.message;
  const property = fc.property(mutated, fc.nat(200), async (text, cut) => {
    const padded = ' '.repeat(65_536 - (cut % text.length)) + text;
    expect(toPlainData(await readTrees(padded).catch((error) => error))).toEqual(
      toPlainData(captureOutcome(() => api.readTrees(padded))),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

/** Integer lengths add exactly. Some nodes have one child, and some many. */
const randomTree = fc.tuple(fc.integer({ min: 3, max: 12 }), fc.nat()).map(([tips, seed]) => {
  const random = createRandom(seed);
  const drawInteger = () => Math.floor(9 * random());
  const addSingleChildNodes = (node) => {
    const copy = { ...node, children: node.children.map(addSingleChildNodes) };
    return random() < 0.15 ? { label: '', length: drawInteger(), children: [copy] } : copy;
  };
  const tree = parseTree(
    formatUnrootedNewick(addSingleChildNodes(randomShape(tips, random, { polytomies: 0.3, length: drawInteger }))),
  );
  return { tree, subset: shuffleItems(tree.tipLabels, random).slice(0, 1 + Math.floor((tips - 1) * random())) };
});

function listClades(tree) {
  const clades = tree.labels.map((label, node) => (tree.isTip(node) ? [label] : []));
  for (let node = clades.length - 1; node > 0; --node) clades[tree.parents[node]].push(...clades[node]);
  return clades.map((tips) => tips.sort());
}

test('dropping tips keeps the distances between the others', async () => {
  await assertProperty(500, randomTree, ({ tree, subset }) => {
    const kept = Object.entries(computeTipDistances(tree)).filter(
      ([pair]) => !pair.split(' ').some((tip) => subset.includes(tip)),
    );
    expect(computeTipDistances(api.dropTips(tree, subset))).toEqual(Object.fromEntries(kept));
  });
});

test('an outgroup roots the tree, with all distances kept, unless a branch contradicts it', async () => {
  await assertProperty(1000, randomTree, ({ tree, subset }) => {
    const contradictsOutgroup = (clade) =>
      new Set(tree.tipLabels.map((tip) => `${clade.includes(tip)} ${subset.includes(tip)}`)).size === 4;
    const reroot = () => api.reroot(tree, { outgroup: subset });
    if (listClades(tree).some(contradictsOutgroup)) {
      expect(reroot).toThrow(matchError('invalid-option', /one side/));
      return;
    }
    const rooted = reroot();
    expect(computeTipDistances(rooted)).toEqual(computeTipDistances(tree));
    expect(listClades(rooted)).toContainEqual(subset.toSorted());
    expect(listClades(rooted)).toContainEqual(tree.tipLabels.filter((tip) => !subset.includes(tip)).sort());
  });
});

test('a midpoint root is half the longest path from the deepest tip', async () => {
  await assertProperty(500, randomTree, ({ tree }) => {
    const rooted = api.reroot(tree, { midpoint: true });
    expect(computeTipDistances(rooted)).toEqual(computeTipDistances(tree));
    expect(api.summarize(rooted).height).toBe(Math.max(...Object.values(computeTipDistances(tree))) / 2);
    expect(rooted.lengths.filter((value) => value < 0)).toHaveLength(0);
  });
});
