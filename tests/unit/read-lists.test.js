import { parseNames } from 'cladence/sync';
import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';

describe('a list of names', () => {
  const tree = parseTree("(A,B,(C,(Red_elm,'O''Neil')));");

  test.each([
    ['write.csv', `"","x"\n"1","Red elm"\n"2","O'Neil"\n`],
    ['write.csv2 of a column', `"";"tips to drop"\n"7";"Red elm"\n"9";"O'Neil"\n`],
    ['write.csv without row names', `"x"\n"Red elm"\n"O'Neil"\n`],
    ['write.table', `"x"\n"1" "Red elm"\n"2" "O'Neil"\n`],
    ["R's print", `[1] "Red elm"   "O'Neil"\n`],
    ["R's source", `c("Red elm",\n  "O'Neil")`],
    ['a spreadsheet with a header', "Species\r\nRed elm\r\nO'Neil\r\n"],
    ['a web page', "Red\u00A0elm,\u00A0O'Neil\u00A0"],
    ['a word processor', '“Red elm”, “O’Neil”'],
    ['a MEGA groups file', "Red elm=outgroup\nA=ingroup\nO'Neil=outgroup"],
  ])('is read from %s, by every option', (_, text) => {
    expect(parseNames(text)).toEqual(['Red elm', "O'Neil"]);
    expect(api.dropTips(tree, { tips: text }).tipLabels).toEqual(['A', 'B', 'C']);
    expect(api.dropOutgroup(tree, { outgroup: text }).tipLabels).toEqual(['A', 'B', 'C']);
    expect(api.extractClade(tree, { tips: text }).tipCount).toBe(2);
  });

  test('in UTF-16 is refused by name', () => {
    expect(() => parseNames(Buffer.from('\uFEFFA\nB', 'utf16le'))).toThrow(matchError('unsupported-format', 'UTF-16'));
  });
});

describe('readBranchingTimes', () => {
  test.each([
    ['one a line', '12.5\n8.25\n6\n4\n2\n1.5\n'],
    ['one line', '12.5, 8.25, 6, 4, 2, 1.5'],
    ["R's write", '12.5 8.25 6 4 2\n1.5\n'],
    ['node numbers', '8\t12.5\n9\t8.25\n10\t6\n11\t4\n12\t2\n13\t1.5\n'],
    ['node labels', 'node age\nRoot 12.5\nN2 8.25\nN3 6\nN4 4\nN5 2\nN6 1.5\n'],
    ['write.csv', '"","x"\n"8",12.5\n"9",8.25\n"10",6\n"11",4\n"12",2\n"13",1.5\n'],
    ["R's print of a named vector", '    8     9    10    11 \n12.50  8.25  6.00  4.00 \n   12    13 \n 2.00  1.50 \n'],
    ["R's print of a sorted vector", '    8    12    10    11     9    13\n12.50  8.25  6.00  4.00  2.00  1.50\n'],
    ["R's print", '[1] 12.50  8.25  6.00\n[4]  4.00  2.00  1.50\n'],
    ['a header and CRLF', '\uFEFFage\r\n12.5\r\n8.25\r\n6\r\n4\r\n2\r\n1.5\r\n'],
  ])('reads %s', (_, text) => {
    expect(api.readBranchingTimes(text)).toEqual({ branchingTimes: [12.5, 8.25, 6, 4, 2, 1.5] });
  });

  test.each([
    ['20\t12.5\n25\t8.25\n31\t6.5\n', 'syntax', /2 columns/],
    ['"1",8,12.5\n"2",9,8.25\n"3",10,6\n', 'syntax', /3 columns/],
    ['100 95 80\n12.5 8.25 6\n', 'syntax', /node labels/],
    ['12,5\n8\n3,25\n', 'syntax', /decimal comma/],
    ['12.5\n-1\n', 'syntax', /Line 2: "-1" is not an age/],
    [`1 2\n${'x'.repeat(1000)}`, 'syntax', /^.{0,130}$/],
    ['\n', 'syntax', /no ages/],
    ['[&R] ((A:1,B:1):1,C:2);', 'unsupported-format', /holds a tree/],
  ])('refuses %j', (text, code, message) => {
    expect(() => api.readBranchingTimes(text)).toThrow(matchError(code, message));
  });
});
