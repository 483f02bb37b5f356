// Reads the public functions and types from the source, for the API reference.
import { join } from 'node:path';
import * as ts from 'typescript/ast';
import { API, SymbolFlags, TypeFormatFlags } from 'typescript/sync';
import { projectRoot } from './shell.js';

/**
 * @typedef {{ name: string, optional: boolean, type: string, text: string, byDefault: string }} Field
 * @typedef {{ name: string, text: string, parameters: Field[], result: string }} PublicFunction
 * @typedef {object} PublicType
 * @property {string} name
 * @property {string} kind `interface`, `class` or `type`.
 * @property {string} text
 * @property {Field[]} fields
 * @property {string[]} includes Types whose fields it has too, and which `fields` leaves out.
 * @property {{ type: string, text: string }[]} alternatives What an alias stands for.
 * @typedef {ts.InterfaceDeclaration | ts.ClassDeclaration | ts.TypeAliasDeclaration} TypeDeclaration
 */

const sourceFolder = join(projectRoot, 'js');
// An entry's own function replaces the table's of that name.
const roots = ['functions/index.ts', 'entries/async.ts', 'entries/sync.ts'].map((file) => join(sourceFolder, file));
using compiler = new API({ cwd: projectRoot });
const [project] = compiler.createSnapshot({ openProjects: [join(projectRoot, 'tsconfig.json')] }).getProjects();
if (!project) throw new Error('tsconfig.json could not be opened.');
const { program, checker } = project;

// These are long or everywhere. Other bases are spelt out in each type that extends them.
const includedByName = ['Fit', 'ModelSettings', 'Control'];

const collapseWhitespace = (/** @type {string} */ text) => text.replace(/\s+/g, ' ').trim();
const getDocComments = (/** @type {ts.Node} */ node) => ts.getJSDocCommentsAndTags(node).filter(ts.isJSDoc);
const getDocText = (/** @type {ts.Node} */ node) =>
  collapseWhitespace(ts.getTextOfJSDocComment(getDocComments(node).at(-1)?.comment) ?? '');

/** @param {ts.Node} node @param {string} name */
const findTag = (node, name) => ts.getJSDocTags(node).find((tag) => tag.tagName.text === name);

/** As a caller sees it. @param {ts.Node | undefined} node */
const formatType = (node) =>
  collapseWhitespace(node?.getText() ?? '')
    .replace(/^\| | \| undefined|readonly /g, '')
    .replace(/^\((.* => void)\)$/, '$1')
    .replace(/^Plan</, 'Promise<');

/** @param {ts.Declaration} declaration @returns {Field} */
function describeField(declaration) {
  const member = /** @type {ts.PropertyDeclaration | ts.ParameterDeclaration} */ (declaration);
  const takes = ts.isMethodDeclaration(declaration) ? `(${declaration.parameters.map(formatType).join(', ')})` : '';
  return {
    name: member.name.getText() + takes,
    optional: (ts.isParameterDeclaration(member) ? member.questionToken : member.postfixToken) !== undefined,
    type: member.type
      ? formatType(member.type)
      : checker.typeToString(checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(member))),
    text: getDocText(member),
    byDefault: collapseWhitespace(ts.getTextOfJSDocComment(findTag(member, 'default')?.comment) ?? ''),
  };
}

const isPublic = (/** @type {ts.Node} */ node) => !findTag(node, 'internal');
const isOurs = (/** @type {ts.Node} */ node) => !node.getSourceFile().fileName.includes('/node_modules/');

/** @param {ts.Node} node @returns {node is TypeDeclaration} */
const isType = (node) =>
  ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node) || ts.isTypeAliasDeclaration(node);

/** @param {import('typescript/sync').Symbol} symbol */
const listDeclarations = (symbol) => symbol.declarations.flatMap((handle) => handle.resolve(project) ?? []);

const exported = roots
  .flatMap((file) => program.getSourceFile(file) ?? [])
  .flatMap((file) => checker.getSymbolAtLocation(file) ?? [])
  .flatMap((module) => checker.getExportsOfModule(module))
  .flatMap((symbol) => listDeclarations(symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol));

/** Its own members first, and then those that it inherits. @param {TypeDeclaration} type */
const listMembers = (type) =>
  checker
    .getPropertiesOfType(checker.getTypeAtLocation(type))
    .flatMap((property) => listDeclarations(property).slice(0, 1))
    .filter(
      (member) => isOurs(member) && isPublic(member) && !ts.getNameOfDeclaration(member)?.getText().startsWith('#'),
    );

/** A union's members, where they have comments. @param {ts.TypeAliasDeclaration} alias */
function listAlternatives({ type }) {
  if (ts.isMappedTypeNode(type)) return [];
  if (ts.isTypeOperatorNode(type)) {
    const spelt = checker.typeToString(checker.getTypeAtLocation(type), undefined, TypeFormatFlags.InTypeAlias);
    return [{ type: spelt.replaceAll('"', "'"), text: '' }];
  }
  const members = ts.isUnionTypeNode(type) ? type.types : [];
  const commented = members.map((member, index) => {
    const before = type.getSourceFile().text.slice(members[index - 1]?.end ?? type.pos, member.getStart());
    return { type: formatType(member), text: /\/\*\* (.*) \*\//.exec(before)?.[1] ?? '' };
  });
  return commented.some(({ text }) => text) ? commented : [{ type: formatType(type), text: '' }];
}

/** @param {TypeDeclaration} type @returns {PublicType} */
function describe(type) {
  const common = { name: type.name?.text ?? '', text: getDocText(type), fields: [], includes: [], alternatives: [] };
  if (ts.isTypeAliasDeclaration(type)) return { ...common, kind: 'type', alternatives: listAlternatives(type) };
  let members = listMembers(type);
  const includes = includedByName.filter((name) => {
    const base = members
      .map(({ parent }) => parent)
      .filter(isType)
      .find((parent) => parent.name?.text === name);
    if (!base || base === type) return false;
    members = members.filter((member) => !listMembers(base).includes(member));
    return true;
  });
  return {
    ...common,
    kind: ts.isClassDeclaration(type) ? 'class' : 'interface',
    fields: members.map(describeField),
    includes,
  };
}

/** @type {Map<string, PublicType>} */
export const types = new Map(exported.filter(isType).map((type) => [type.name?.text ?? '', describe(type)]));

/** @type {Map<string, PublicFunction>} */
export const functions = new Map(
  exported.filter(ts.isFunctionDeclaration).map((declaration) => {
    const name = declaration.name?.text ?? '';
    const parameters = declaration.parameters.map(describeField);
    return [name, { name, text: getDocText(declaration), parameters, result: formatType(declaration.type) }];
  }),
);

export const constants = [...new Set(exported)]
  .filter(ts.isVariableDeclaration)
  .map((declaration) => ({ name: declaration.name.getText(), text: getDocText(declaration.parent.parent) }));
