import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { getTreeContent } from '../support/trees.js';

const wrapInNexus = (commands) => `#NEXUS\nbegin trees;\n${commands}\nend;\n`;
const readNames = (text, options) => api.readTrees(text, options).trees.map(({ name }) => name);

describe('Newick', () => {
  test('gives pre-order arrays, with support values as text', () => {
    const tree = parseTree('((A:1,B:1e-3)81.4/96:2,C);');
    expect(tree.labels).toEqual(['', '81.4/96', 'A', 'B', 'C']);
    expect([...tree.parents]).toEqual([-1, 0, 1, 1, 0]);
    expect([...tree.lengths]).toEqual([Number.NaN, 2, 1, 0.001, Number.NaN]);
  });

  test('keeps comments on their node, wherever they stand', () => {
    const tree = parseTree('[&U][&lnP=1] ([x]A[&a="]"]:[&b={1,2}]1[&&NHX:S=ape],(B,C):2[95 [nested]]);');
    expect(tree.annotations).toEqual(['[&lnP=1]', '[x][&a="]"][&b={1,2}][&&NHX:S=ape]', '[95 [nested]]', '', '']);
    expect(tree.rooting).toBe('unrooted');
  });

  test('reads quotes, and leaves underscores', () => {
    expect(parseTree(`('a ''b'' (c);',"d, e",O'Brien_x,,'');`).tipLabels).toEqual([
      "a 'b' (c);",
      'd, e',
      "O'Brien_x",
      '',
      '',
    ]);
  });

  test('reads numbered tips', () => {
    expect(parseTree('((1:1,2:1):1,3:2);').tipLabels).toEqual(['1', '2', '3']);
    expect(parseTree('((1,2),3);').tipLabels).toEqual(['1', '2', '3']);
  });

  test('warns of tips with one name', () => {
    expect(api.readTrees('(A,B,A);').warnings).toEqual([expect.objectContaining({ code: 'duplicate-labels' })]);
  });
});

describe('NEXUS', () => {
  test('translates tips, and not support values', () => {
    expect(parseTree(wrapInNexus("translate 1 Ash, 2 'Red elm', 3 Yew;\ntree a = ((1,2)1:1,Yew);")).labels).toEqual([
      '',
      '1',
      'Ash',
      'Red elm',
      'Yew',
    ]);
  });

  test('takes numbers from the TAXA block that is linked', () => {
    const taxa = '#NEXUS begin taxa; title a; taxlabels A B; end; begin taxa; title b; taxlabels C D; end;';
    expect(parseTree(`${taxa} begin trees; link taxa = a; tree t = (2,1); end;`).tipLabels).toEqual(['B', 'A']);
  });

  test('reads UTREE, several blocks and foreign blocks', () => {
    const foreign = "begin notes; text = 'a tree; it''s\nlong'; tree x = (Y,Z); endblock;\n";
    const { trees, format } = api.readTrees(
      `${wrapInNexus('utree * one = (A,B,C);')}${foreign}${wrapInNexus("tree 'no. 2'=(A,B);")}`,
    );
    expect(format).toBe('nexus');
    expect(trees.map(({ name, rooting }) => [name, rooting])).toEqual([
      ['one', 'unrooted'],
      ['no. 2', 'unstated'],
    ]);
  });

  test('an unfinished run loses only its cut tree, and says so', () => {
    const text = "#NEXUS\nbegin trees;\ntree a = (A:1,B:1);\ntree b [&x=1] = ('A':1.5e-3,B[&r=2]:1);";
    for (let end = text.indexOf('tree b') + 1; end < text.length - 1; ++end) {
      const { trees, warnings } = api.readTrees(text.slice(0, end));
      expect([trees.length, warnings[0]?.code], text.slice(0, end)).toEqual([1, 'unfinished-tree']);
    }
  });
});

test('a RevBayes trace names its trees by iteration', () => {
  const trace = 'Iteration\tPosterior\tpsi\n0\t-12.5\t(A[&index=1]:1,B:1):0;\n10\t-nan\t[&R](A:2,B:2):0;\n';
  expect(api.readTrees(trace).format).toBe('revbayes');
  expect(readNames(trace)).toEqual(['0', '10']);
});

test('a RevBayes trace may start with the lines of version=TRUE', () => {
  const header = '#RevBayes version (1.2.4)\n#Build from tags/v1.2.4 (abc) on Mon; 2024\n';
  const trace = `${header}Iteration\tpsi\n0\t(A:1,B:1):0;\n10\t(A:2,B:2):0;\n`;
  expect(readNames(trace + trace)).toEqual(['0', '10', '0', '10']);
});

describe('MrBayes clock samples', () => {
  const sample = wrapInNexus(
    'tree a = [&R] [&clockrate=0.002] ((A:0.02,B:0.02):0.04,(C:0.04,D:0.04):0.02);\n' +
      'tree b [&B IgrBrlens] = [&R] [&clockrate = 4.0e-03] ((A:0.02,B:0.02):0.04,(C:0.04,D:0.04):0.02);',
  );
  const getHeights = (trees) => trees.map((tree) => api.summarize(tree).height);

  test('are divided by their own rates, with one warning', () => {
    const { trees, warnings } = api.readTrees(sample);
    expect(getHeights(trees)).toEqual([30, 15]);
    expect(warnings.map(({ code }) => code)).toEqual(['clock-rate']);
  });

  test.each(['newick', 'nexus'])('are not divided again after being written as %s', (format) => {
    const { trees, warnings } = api.readTrees(api.writeTrees(api.readTrees(sample).trees, { format }));
    expect([getHeights(trees), warnings]).toEqual([[30, 15], []]);
  });

  test("are not confused with BEAST's logged rate", () => {
    expect(getHeights(api.readTrees('[&clockrate=2,lnP=-3](A:1,B:1);[&clockRate=2](A:1,B:1);').trees)).toEqual([1, 1]);
  });
});

test('[&W] sets the weight, which survives edits and writing', () => {
  const { trees } = api.readTrees('[&W 0.9] ((A,B),C); [&w 1/4][&R] ((A,C),B); [&W 0.000] (A,B,C); ((A,B),C);');
  const getWeights = (list) => list.map(({ weight }) => weight);
  expect(getWeights(trees)).toEqual([0.9, 0.25, 0, 1]);
  const edited = trees.map((tree) => api.extractClade(api.reroot(tree, { outgroup: 'A' }), { tips: ['B', 'C'] }));
  expect(getWeights(api.readTrees(api.writeTrees(edited, { format: 'nexus' })).trees)).toEqual([0.9, 0.25, 0, 1]);
});

test('NA and NaN are missing lengths', () => {
  const tree = parseTree('((A:NaN,B:NaN)1:1.2,(C:NA,D:nan)0.9:0.4);');
  expect(getTreeContent(tree)).toEqual(getTreeContent(parseTree('((A,B)1:1.2,(C,D)0.9:0.4);')));
});

test.each(['((A#1,B#1)#1,C);', '(lane_1#12,(A#R1,B#R1));', "(('#H1',B)'#H1',C);"])('%s is not a network', (text) => {
  expect(parseTree(api.writeTrees(parseTree(text))).tipCount).toBe(3);
});

describe('burn-in and thinning', () => {
  const hundredTrees = wrapInNexus(Array.from({ length: 100 }, (_, index) => `tree ${index} = (A,B);`).join('\n'));

  test('by count or fraction', () => {
    expect(readNames(hundredTrees, { burnin: 90, thin: 4 })).toEqual(['90', '94', '98']);
    expect(readNames(hundredTrees, { burnin: 0.29, thin: 50 })).toEqual(['29', '79']);
    expect(api.readTrees(hundredTrees, { burnin: 0.5 }).treesInFile).toBe(100);
  });

  test.each([{ burnin: 100 }, { burnin: 1.5 }, { burnin: -1 }, { thin: 0 }])('refuses %o', (options) => {
    expect(() => api.readTrees(hundredTrees, options)).toThrow(matchError('invalid-option', /burnin|thin/));
  });
});

describe('files as people save them', () => {
  const newick = "((Élan:0.5,'熊 猫':1.25)95:2,\nЁж:3);\n";
  const translated = wrapInNexus("translate\n1 Élan,\n2 '熊 猫',\n3 Ёж;\ntree a = ((1:0.5,2:1.25)95:2,3:3);");
  const keywords = /#NEXUS|begin|trees?|translate|end/g;

  describe.each([
    ['Newick', newick],
    ['NEXUS', translated],
  ])('%s', (_, clean) => {
    test.each(
      Object.entries({
        'a BOM': `\uFEFF${clean}`,
        CRLF: clean.replaceAll('\n', '\r\n'),
        CR: clean.replaceAll('\n', '\r'),
        'blank lines and indents': `\n\n${clean.replaceAll('\n', ' \t\n\n  ')}`,
        'lines wrapped between words': clean.replaceAll(/[(),:]/g, '$&\n'),
        'upper case': clean.replaceAll(keywords, (word) => word.toUpperCase()),
        'lower case': clean.replaceAll(keywords, (word) => word.toLowerCase()),
        'no final semicolon': clean.replace(/;\n$/, '\n'),
      }),
    )('reads %s', (_, saved) => {
      const { trees, warnings } = api.readTrees(saved);
      expect([trees.map(getTreeContent), warnings]).toEqual([[getTreeContent(parseTree(newick))], []]);
    });

    test('reads past a title in brackets', () => {
      expect(parseTree(`[Our tree (2020)]\n${clean}`).labels).toEqual(parseTree(newick).labels);
    });

    test.each([
      ['UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le'), /UTF-16/],
      ['big-endian UTF-16', Buffer.from(clean, 'utf16le').swap16(), /UTF-16/],
      ['Latin-1', Buffer.from(clean.replace(/熊 猫|Ёж/g, 'x'), 'latin1'), /not UTF-8/],
      ['a title line', `Our tree (2020)\n${clean}`, /title line/],
      ['decimal commas', clean.replaceAll('.', ','), /decimal comma/],
      ['a wrapped number', clean.replace('1.25', '1.2\n5'), /wrapped lines/],
      ['a wrapped name', clean.replace('Élan', 'Él\nan'), /wrapped lines/],
      ['a wrapped quote', clean.replace('熊 猫', '熊\n猫'), /wrapped lines/],
      ['a name with a space', clean.replace('Élan', 'Grand élan'), /single quotes/],
    ])('names the cause for %s', (_, saved, cause) => {
      expect(() => api.readTrees(saved)).toThrow(cause);
    });
  });
});

test.each([
  ['', 1, 1, /no tree/],
  ['[&W x] (A,B);', 1, 1, /weight must be/],
  ['[&clockrate=0] (A:1,B:1);', 1, 1, /clock rate must be/],
  ['data/whales.nwk', 1, 1, /path/],
  ['C:\\trees\\whales (1).tre\n', 1, 1, /path/],
  ['#NEXUS begin data; matrix A C\nbegin trees; tree a = (A,B);', 2, 1, /no semicolon/],
  ['(A,B));', 1, 6, /closes nothing/],
  ['((É,B);', 1, 7, /1 bracket still open/],
  ['(A,\r\nB:1:2);', 2, 4, /only one length/],
  ['(A:,B);', 1, 4, /length must follow/],
  ['(A:inf,B);', 1, 4, /not a branch length/],
  ['(A:1e999,B);', 1, 4, /not a branch length/],
  ['(A,B)\r(C,D);', 2, 1, /semicolon is missing/],
  ['(A,B);\nC,D);', 2, 1, /no \( is missing/],
  ["(A,B);\n('C,D);\n(E,F);", 2, 2, /never closed/],
  ["(A,'B);\n(C',D);", 1, 4, /stray quote/],
  ['(A,B)[x;\n(C,D);', 1, 6, /never closed/],
  ['(A,B\0);', 1, 5, /control character/],
  ['((A,B', 1, 6, /cut short/],
  [wrapInNexus('translate 1 A, 2 B;\ntree a = (1,3);'), 4, 13, /not in the Translate table/],
  [wrapInNexus('translate 1 A, 1 B;'), 3, 16, /used twice/],
  [wrapInNexus('tree a = (A,B);\ntre b = (A,B);'), 4, 9, /not in a TREE command/],
  [wrapInNexus('tree a = (A,B)'), 4, 1, /semicolon is missing/],
  ['#NEXUS\nbegin data; end;', 2, 17, /no tree/],
  ['Iteration\tPosterior\n0\t-1\n10\t-2\n', 2, 1, /\.log file/],
])('%j fails at line %i, column %i', (text, line, column, cause) => {
  expect(() => api.readTrees(text)).toThrow(matchError('syntax', cause));
  expect(() => api.readTrees(text)).toThrow(expect.objectContaining({ line, column }));
});

test.each([
  ['<phyloxml/>', /XML/],
  ['>seq\nACGT', /FASTA/],
  ['{"tree":1}', /JSON/],
  ['PK\x03\x04', /zip/],
  ['RDX3\nX\n\0\0\0\x03', /R data/],
  ['X\n\0\0\0\x03', /R data/],
  [`${'whales.nwk'.padEnd(257, '\0')}ustar\0`.padEnd(512, '\0'), /tar archive/],
  ['((A:{0,1.2:1,0.3},B:{0,1.5}):{0,1},C:{1,2.5});', /SIMMAP/],
  ['(((A:2,(B:1)#H1:1):1,(#H1:1,C:2):1):1,D:4);', /network/],
  ['((A,(B)x#LGT1),(x#LGT1,C));', /network/],
  ['((A,(B)#1),(#1,C));', /network/],
  ['((A:2,(B:1)#H1:1::0.7):1,(#H1:1::0.3,C:2):1);', /network/],
  ['((A,#H1:::0.3),((B)#H1:::0.7,C));', /network/],
  ['#NEXUS begin networks; network a = ((A,(B)#H1),(#H1,C)); end;', /network/],
])('%j is another format', (text, name) => {
  expect(() => api.readTrees(text)).toThrow(matchError('unsupported-format', name));
});
