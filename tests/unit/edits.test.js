import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { getTreeContent } from '../support/trees.js';

const expectTree = (tree, text) => expect(getTreeContent(tree)).toEqual(getTreeContent(parseTree(text)));
const apes = parseTree("(((Homo_sapiens:1,'Pan paniscus':1)Hominini:1,Gorilla:2)Homininae[&age=2]:2,Pongo:4);");

describe('extractClade', () => {
  test.each([{ label: 'Homininae' }, { tips: ['Gorilla', 'Homo sapiens'] }, { node: 1 }])('by %o', (options) => {
    const clade = api.extractClade(apes, options);
    expectTree(clade, "((Homo_sapiens:1,'Pan paniscus':1)Hominini:1,Gorilla:2)Homininae[&age=2]:2;");
    expect(clade.rooting).toBe('rooted');
  });

  test('an exact name takes precedence over one that differs by an underscore', () => {
    const tree = parseTree("(a_b:1,'a b':2);");
    expect(api.extractClade(tree, { tips: ['a b'] }).lengths[0]).toBe(2);
    expect(api.extractClade(tree, { tips: ['a_b'] }).lengths[0]).toBe(1);
  });

  test.each([
    [{ tips: ['Gorila', 'x'] }, 'unknown-tip', /"Gorila". The nearest names are "Gorilla", .* 1 more/],
    [{ tips: ['pan'] }, 'unknown-tip', /nearest names are "Pan paniscus"/],
    [{ tips: ['Hominini'] }, 'unknown-tip', /no tip named/],
    [{ label: 'hominini' }, 'unknown-tip', /nearest names are "Hominini"/],
    [{ node: 7 }, 'invalid-option', /0 to 6/],
    [{ tips: [] }, 'invalid-option', /at least one/],
    [{ node: 1, label: 'Hominini' }, 'invalid-option', /exactly one of label, tips, node/],
    [{}, 'invalid-option', /exactly one/],
    [{ lable: 'Hominini' }, 'invalid-option', /lable is not known/],
  ])('refuses %o', (options, code, message) => {
    expect(() => api.extractClade(apes, options)).toThrow(matchError(code, message));
  });

  test('refuses a label that two clades share', () => {
    const tree = parseTree('((A,B)90,(C,D)90);');
    expect(() => api.extractClade(tree, { label: '90' })).toThrow(matchError('invalid-option', /matches 2 nodes/));
  });
});

describe('dropTips', () => {
  test('joins the branches around a lost split, and keeps a node that had one child', () => {
    const tree = parseTree('(((A:1,B:1)x:2,(C:1)y:2)z:1,D:4);');
    expectTree(api.dropTips(tree, ['A']), '((B:3,(C:1)y:2)z:1,D:4);');
    expectTree(api.dropTips(tree, { tips: ['C', 'D'] }), '(A:1,B:1)x;');
    expectTree(api.dropTips(tree, []), '(((A:1,B:1)x:2,(C:1)y:2)z:1,D:4);');
  });

  test('leaves an unrooted tree unrooted, and a rooted one rooted', () => {
    expectTree(api.dropTips(parseTree('(A:1,B:2,(C:3,D:4)90:5);'), ['A']), '(B:7,C:3,D:4);');
    expect(api.dropTips(parseTree('(A:1,(B:2,C:3,D:4):5);'), ['A']).rooting).toBe('rooted');
  });

  test('refuses to drop all tips, or one of two with the same name', () => {
    expect(() => api.dropTips(apes, apes.tipLabels)).toThrow(matchError('too-few-tips'));
    expect(() => api.dropTips(parseTree('(A,A,B);'), ['A'])).toThrow(matchError('invalid-option', /matches 2 tips/));
  });
});

describe('reroot', () => {
  const unrooted = parseTree('(A:1,B:2,(C:3,(D:4,E:6)70[&p=0.7]:7)90:8);');

  test('support values follow their branch', () => {
    expectTree(api.reroot(unrooted, { outgroup: ['E'] }), '(E:3,(((A:1,B:2)90:8,C:3)70[&p=0.7]:7,D:4):3);');
  });

  test('takes an outgroup that spans the old root', () => {
    expectTree(api.reroot(unrooted, { outgroup: ['A', 'B'] }), '((C:3,(D:4,E:6)70[&p=0.7]:7)90:4,(A:1,B:2)90:4);');
  });

  test('joins the two branches of an old root, and drops the names of clades that it breaks up', () => {
    const tree = parseTree("((A:2,B:2)'97:Left':3,(C:4,D:5):6)All;");
    expectTree(api.reroot(tree, { outgroup: 'A' }), '(A:1,((C:4,D:5)97:9,B:2):1);');
  });

  test.each([
    ['Node2/91', 'Node4/73', 'Node3/82', '73', '82'],
    ['91|90', '73|60', '82|70', '73|60', '82|70'],
    ['91/NA', 'NA/73', '82/NA', 'NA/73', '82/NA'],
    ['91/Left', '73/0.9/Inner', '82|Right', '73/0.9', '82'],
    ['Left', 'E2', 'Right', '', ''],
  ])('moves the support in %s, %s and %s with its branch', (left, inner, right, innerSupport, rightSupport) => {
    const tree = parseTree(`((A:1,B:1)${left}:1,(C:1,(D:1,E:2)${inner}:1)${right}:1,F:1);`);
    const expected = `(E:1,((((A:1,B:1)${left}:1,F:1)${rightSupport}:1,C:1)${innerSupport}:1,D:1):1);`;
    expectTree(api.reroot(tree, { outgroup: 'E' }), expected);
  });

  test("keeps the length of a root's child whose sister has none", () => {
    const tree = parseTree('(A:0.8,(B:0.4,((C:1,D:1)0.9:0.1,(O1,O2)1:3.2)1:0.6));');
    const expected = '((O1,O2)1:1.6,((A:0.8,B:0.4)1:0.6,(C:1,D:1)0.9:0.1)1:1.6);';
    expectTree(api.reroot(tree, { outgroup: 'O1, O2' }), expected);
    const mirrored = parseTree('((A:1,B:1),(C:1,D:2):3);');
    expectTree(api.reroot(mirrored, { outgroup: 'D' }), '(D:1,((A:1,B:1):3,C:1):1);');
  });

  test('leaves a root that is on the right branch where it is', () => {
    expect(getTreeContent(api.reroot(apes, { outgroup: 'Pongo' }))).toEqual(getTreeContent(apes));
  });

  test('divides a polytomy with a branch of length 0', () => {
    const star = parseTree('(A:1,B:2,C:3,D:4);');
    expectTree(api.reroot(star, { outgroup: ['A', 'C'] }), '((A:1,C:3):0,(B:2,D:4):0);');
  });

  test('a tip may be called Outgroup', () => {
    expect(api.reroot(parseTree('(A,B,(C,Outgroup));'), { outgroup: 'C, Outgroup' }).tipLabels[1]).toBe('Outgroup');
  });

  test('finds the midpoint', () => {
    expectTree(
      api.reroot(unrooted, { midpoint: true }),
      '((D:4,E:6)70[&p=0.7]:5.5,((A:1,B:2)90:8,C:3)70[&p=0.7]:1.5);',
    );
  });

  test.each([
    [{ outgroup: ['A', 'D', 'E'] }, /not one side of a branch.*(leave out "A"|add "C")/],
    [{ outgroup: ['A', 'B', 'C', 'D', 'E'] }, /every tip/],
    [{ outgroup: '\n' }, /at least one tip/],
    [{ outgroup: 'My outgroup file\nD=outgroup' }, /no group on line 1, "My outgroup file"/],
    [{ outgroup: 'D=out\nE=out' }, /no group called outgroup/],
    [{ outgroup: Buffer.from('D=outgroup', 'utf16le').toString() }, /UTF-8/],
    [{ midpoint: false }, /midpoint/],
  ])('refuses %o', (options, message) => {
    expect(() => api.reroot(unrooted, options)).toThrow(matchError('invalid-option', message));
  });

  test.each([
    "Élan_d'or=outgroup\n熊_猫=outgroup\n\n",
    "\uFEFFÉlan d'or = Outgroup\r\nA=ingroup\r\n熊 猫 = OUTGROUP",
    "Élan d'or\r熊 猫\r",
    "# roots\nÉlan d'or, 熊 猫,\n",
    `'Élan d''or'; "熊 猫"`,
    `taxon,group\n"Élan d'or","outgroup"\nA,ingroup\n熊 猫,outgroup\n,\n`,
    "Élan d'or\toutgroup\n熊 猫\toutgroup",
  ])('reads the outgroup %j', (outgroup) => {
    const tree = parseTree("(A,B,(C,(Élan_d'or,熊_猫)));");
    expect(api.reroot(tree, { outgroup }).tipLabels).toEqual(["Élan_d'or", '熊_猫', 'A', 'B', 'C']);
  });
});

test('dropOutgroup roots on the outgroup and returns the ingroup', () => {
  const ingroup = api.dropOutgroup(parseTree('(A:1,B:2,(C:3,(O1:4,O2:6):7)90:8);'), { outgroup: 'O1, O2' });
  expectTree(ingroup, '((A:1,B:2)90:8,C:3):3.5;');
  expect(ingroup.rooting).toBe('rooted');
});

describe('dropExtinctTips', () => {
  test.each([
    ['fossils', '(((A:2,F:1):1,B:3):1,(C:2,(G:0.5,H:1):0.5):2);', '((A:3,B:3):1,C:4);'],
    ['a sampled ancestor', '(((A:2,S:0):1,B:3):1,(C:2,D:2):2);', '((A:3,B:3):1,(C:2,D:2):2);'],
    ['an ancestor on a single-child node', '(((A:2)S:1,B:3):1,C:4);', '((A:3,B:3):1,C:4);'],
    ['one side of the root', '(F:1,(A:2,B:2):3):1;', '(A:2,B:2):4;'],
    ['nothing from an ultrametric tree', '((A:1,B:1):1,C:2.001);', '((A:1,B:1):1,C:2.001);'],
  ])('drops %s', (_, text, expected) => {
    expectTree(api.dropExtinctTips(parseTree(text)), expected);
  });

  test('refuses a tree in substitutions, and one without lengths', () => {
    const tree = parseTree('((A:0.1,B:0.3):0.1,C:0.2);');
    expect(() => api.dropExtinctTips(tree)).toThrow(matchError('too-few-tips', '`dateTree`'));
    expect(() => api.dropExtinctTips(parseTree('((A,B),C);'))).toThrow(matchError('missing-lengths'));
  });
});

describe('rescale', () => {
  const tree = parseTree('((A:1,B:3):1,C:2):8;');

  test('by a factor, or to a height that leaves out the stem', () => {
    expectTree(api.rescale(tree, { factor: 2 }), '((A:2,B:6):2,C:4):16;');
    expectTree(api.rescale(tree, { height: 1 }), '((A:0.25,B:0.75):0.25,C:0.5):2;');
  });

  test('refuses what has no scale, and a scale out of range', () => {
    expect(() => api.rescale(parseTree('(A,B);'), { factor: 2 })).toThrow(matchError('missing-lengths'));
    expect(() => api.rescale(parseTree('(A:0,B:0);'), { height: 2 })).toThrow(matchError('unsuitable-tree'));
    expect(() => api.rescale(tree, { factor: 1e308 })).toThrow(matchError('invalid-option'));
  });
});

describe('makeUltrametric', () => {
  test('puts each node at its mean distance from its tips', () => {
    expectTree(api.makeUltrametric(parseTree('((A:1,B:3):1,C:6):8;'), { tolerance: 1 }), '((A:2,B:2):2,C:4):8;');
  });

  test('corrects a negative length', () => {
    const tree = parseTree('(((A:2.25,B:2.25):-0.25,C:2):3,D:5);');
    expectTree(api.makeUltrametric(tree), '(((A:2.25,B:2.25):0,C:2.25):2.75,D:5);');
  });

  test.each(['((A:1,B:0.5):1,C:2);', '((A:0.1,B:0.31):0.05,C:0.2);', '((A:10,B:10):10,C:18.9);'])(
    'refuses %s, whose tip depths differ by over a twentieth of the height',
    (text) => {
      const error = matchError('not-ultrametric', /`tolerance` is 0.05.*`dropExtinctTips`.*`dateTree`/);
      expect(() => api.makeUltrametric(parseTree(text))).toThrow(error);
    },
  );

  test('takes a tolerance from 0 to 1', () => {
    const tree = parseTree('((A:10,B:10):10,C:19.1);');
    expect(api.summarize(api.makeUltrametric(tree)).ultrametric).toBe(true);
    expect(() => api.makeUltrametric(tree, { tolerance: 0.04 })).toThrow(matchError('not-ultrametric', '4.5%'));
    expect(() => api.makeUltrametric(tree, { tolerance: 5 })).toThrow(matchError('invalid-option', 'tolerance'));
  });

  test('needs lengths and a root', () => {
    expect(() => api.makeUltrametric(parseTree('(A:1,B);'))).toThrow(matchError('missing-lengths'));
    expect(() => api.makeUltrametric(parseTree('(A:1,B:2,C:3);'))).toThrow(matchError('unrooted'));
  });
});
