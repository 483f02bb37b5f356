import { gzipSync } from 'node:zlib';
import {
  extractCalibrations,
  extractCovariate,
  extractGroups,
  extractSpeciesTotals,
  extractTraits,
} from 'cladence/sync';
import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';

const { readTable } = api;

describe('readTable', () => {
  const clean = 'species,mass,habit\nAus_a,0.5,tree\nAus_b,,herb\nÉus_a,12.25,\n';

  test.each(
    Object.entries({
      'a clean file': clean,
      'a BOM and CRLF': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
      tabs: clean.replaceAll(',', '\t'),
      'semicolons and decimal commas': clean.replaceAll(',', ';').replaceAll('.', ','),
      "Excel's sep line": `sep=;\n${clean.replaceAll(',', ';')}`,
      'NA and ?': 'species, mass, habit\nAus_a, 0.5, tree\nAus_b, NA, herb\nÉus_a, 12.25, ?\n',
      'a title row': `Table 1: habits\n${clean}`,
      'title rows from a spreadsheet': `Habits,,\n,,\n${clean},,\n`,
      'a title with a comma': `Habits, 2020\n\n${clean}`,
      'a row of column groups': `Taxon,,Traits\n${clean}`,
      'decomposed accents': clean.normalize('NFD'),
      'empty columns': clean.replace(/^.+/gm, ',$&,,'),
      'write.csv': '"","species","mass","habit"\n"1","Aus_a",0.5,"tree"\n"2","Aus_b",NA,"herb"\n"3","Éus_a",12.25,NA\n',
      'write.table': '"species" "mass" "habit"\n"1" "Aus_a" 0.5 "tree"\n"2" "Aus_b" NA "herb"\n"3" "Éus_a" 12.25 NA\n',
    }),
  )('reads %s', (_, text) => {
    expect(readTable(text)).toEqual({
      columns: ['species', 'mass', 'habit'],
      rows: [
        { species: 'Aus_a', mass: '0.5', habit: 'tree' },
        { species: 'Aus_b', mass: null, habit: 'herb' },
        { species: 'Éus_a', mass: '12.25', habit: null },
      ],
    });
  });

  test.each([
    [Buffer.from(clean, 'utf16le'), 'unsupported-format', /UTF-16/],
    [gzipSync(clean), 'unsupported-format', /gzip/],
    [Buffer.from(clean, 'latin1'), 'unsupported-format', /not UTF-8/],
    ['PK\x03\x04\0', 'unsupported-format', /spreadsheet/],
    ['((A:1,B:1):1,C:2);', 'unsupported-format', /Newick/],
    ['a,b\nA,1\nB,0,5\nC,2\n', 'syntax', /Row 3: It has 3 cells/],
    ['a,b\nA,1\n"B,2\nC,2\n', 'syntax', /Row 3: A quote/],
    ['a,a\nA,1\n', 'syntax', /Two columns/],
    ['', 'syntax', /needs a header/],
  ])('refuses a file with its cause (%#)', (source, code, message) => {
    expect(() => readTable(source)).toThrow(matchError(code, message));
  });
});

describe('extractTraits', () => {
  const tree = parseTree("((Aus_a,'Aus b'),(Bus_a,Bus_b));");
  const extract = (text, options) => extractTraits(readTable(text), { tree, ...options });

  test.each([
    ['spaces for underscores', 'species,state\nAus a,x\nAus_b,y\nBus a,NA\nBus b,x\n'],
    ['row names', '"","state"\n"Aus_a","x"\n"Aus b","y"\n"Bus_a",NA\n"Bus_b","x"\n'],
    ["write.table's row names", '"state"\n"Aus_a" "x"\n"Aus b" "y"\n"Bus_a" NA\n"Bus_b" "x"\n'],
    ['the names last', 'state\tspecies\nx\tAus_a\ny\tAus b\n\tBus_a\nx\tBus_b\n'],
    ['no header', 'Aus_a,x\nAus b,y\nBus_a,?\nBus_b,x\n'],
  ])('reads a table with %s', (_, text) => {
    const { traits, ...rest } = extract(text);
    expect(traits).toEqual({ Aus_a: 'x', 'Aus b': 'y', Bus_a: null, Bus_b: 'x' });
    expect(rest).toMatchObject({ states: ['x', 'y'], unmatched: [], missingTips: [], warnings: [] });
  });

  test('lists unmatched names with their nearest tips', () => {
    expect(extract('species,state\nAus_a,x\nbus_bb,y\n')).toMatchObject({
      unmatched: [{ name: 'bus_bb', nearest: ['Bus_b', 'Aus b', 'Bus_a'] }],
      missingTips: ['Aus b', 'Bus_a', 'Bus_b'],
      warnings: [{ code: 'unmatched-names' }],
    });
  });

  test('needs a column where there are several', () => {
    const text = 'species,diet,habit\nAus_a,x,y\n';
    expect(extract(text, { column: 'habit' }).traits).toEqual({ Aus_a: 'y' });
    expect(() => extract(text)).toThrow(matchError('invalid-option', /column must be one of "diet", "habit"/));
  });

  test.each([
    ['species,state\nAus_a,x\nAus a,y\n', 'invalid-option', /both "x" and "y"/],
    ['species,state\nAus_a,Herb\nBus_a,herb\n', 'invalid-option', /differ only in spelling/],
    ['species,state\nZus_a,x\n', 'unknown-tip', /No column.*nearest/],
  ])('refuses %j', (text, code, message) => {
    expect(() => extract(text)).toThrow(matchError(code, message));
  });
});

test.each(['age,temperature\n0,1.5\n2.5,-3\n4,NA\n', 'Temp;Age (Ma)\n-3;2,5\n1,5;0\n', '0 1.5\n2.5  -3\n'])(
  'extractCovariate reads %j',
  (text) => {
    expect(extractCovariate(readTable(text))).toEqual({ ages: [0, 2.5], values: [1.5, -3] });
  },
);

test('extractCovariate refuses text, and a comma that could separate thousands', () => {
  expect(() => extractCovariate(readTable('age,co2\n0,high\n'))).toThrow(matchError('invalid-option', /"high".*"co2"/));
  expect(() => extractCovariate(readTable('age;co2\n0;1,250\n'))).toThrow(matchError('invalid-option', /thousands/));
});

test.each([
  'tips,min,max\n"A, B",1.5,\nA;C,4,4\n',
  'tips,min,max\nA B,1.5,\nA C,4,4\n',
  'Taxon 1;Taxon 2;Minimum age;Maximum age\nA;B;1,5;NA\nA;C;4;4\n',
  'tip1,tip2,age_min,age\nA,B,1.5,\nA,C,,4\n',
])('extractCalibrations reads %j', (text) => {
  expect(extractCalibrations(readTable(text))).toEqual([
    { tips: ['A', 'B'], min: 1.5 },
    { tips: ['A', 'C'], min: 4, max: 4 },
  ]);
});

test('extractCalibrations names what a table lacks', () => {
  expect(() => extractCalibrations(readTable('a,b\nA,1\n'))).toThrow(matchError('invalid-option', /needs the columns/));
  expect(() => extractCalibrations(readTable('tips,min\nA B,\n'))).toThrow(
    matchError('invalid-option', /Calibration 1/),
  );
});

test.each(['species,family\nA,One\nB,One\nC,\nD,Two\n', 'A,One\nB,One\nD,Two\n'])('extractGroups reads %j', (text) => {
  expect(extractGroups(readTable(text))).toEqual({ A: 'One', B: 'One', D: 'Two' });
});

test.each(['clade,source,total\nOne,x,1200\nTwo,y,9\n', 'clade\ttotal\nOne\t1,200\nTwo\t9\n', 'One,1200\nTwo,9\n'])(
  'extractSpeciesTotals reads %j',
  (text) => {
    expect(extractSpeciesTotals(readTable(text))).toEqual({ One: 1200, Two: 9 });
  },
);

test.each(['1.000', '2.5', '0'])('extractSpeciesTotals refuses %s', (total) => {
  const table = readTable(`clade;total\nOne;${total}\n`);
  expect(() => extractSpeciesTotals(table)).toThrow(matchError('invalid-option', /"One" must be a whole number/));
});
