// Renders the API reference as one page of Markdown.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { constants, functions, types } from './api-types.js';
import { listFunctionsByArea, listPlainFunctions } from './generate.js';
import { projectRoot } from './shell.js';

/** @import { Field, PublicFunction, PublicType } from './api-types.js' */

const introduction = `# API reference

The functions of \`cladence\` return promises and run in workers. [\`load\`](#load), from \`cladence/sync\`, gives the same
analyses as blocking calls. The options of every analysis take [\`signal\` and \`onProgress\`](#interface-control), and refuse a key
that they do not know. A failure is a [\`CladenceError\`](#class-cladenceerror). A \`?\` marks what may be left out or absent.

A type that one function typeUses stands under it; the rest are under [shared types](#shared-types). \`npm run docs\` writes this page from
the types and comments in js/, so edit those.`;

/** The title and the explanatory page of each directory of js/functions. */
const topics = {
  trees: ['Tree files and edits', 'formats.md'],
  shape: ['Tree shape', 'shape.md'],
  fitting: ['Fitting', 'models.md'],
  curves: ['Curves and distributions', 'curves.md'],
  resampling: ['Simulation and resampling', 'simulation.md'],
  clades: ['Many clades', 'clades.md'],
  lineages: ['Rates among lineages', 'lineages.md'],
  posterior: ['Posterior distributions', 'posterior.md'],
  molecular: ['Molecular trees', 'corrtest.md'],
};

const functionNamesByArea = listFunctionsByArea();
const sections = [
  ...Object.entries(topics).map(([area, [title = '', page]]) => ({
    title,
    page,
    names: functionNamesByArea[area] ?? [],
  })),
  { title: 'Plain functions', page: 'getting-started.md', names: listPlainFunctions() },
  { title: 'Workers and loading', page: 'getting-started.md', names: ['configure', 'shutdown', 'load'] },
].map(({ title, page, names }) => ({ title, page, members: names.flatMap((name) => functions.get(name) ?? []) }));
const unlistedFunction = [...functions.values()].find(
  (entry) => !sections.some(({ members }) => members.includes(entry)),
);
if (unlistedFunction)
  throw new Error(`The directory of ${unlistedFunction.name} has no topic in js/scripts/api-page.js.`);

const typeNamePattern = /\b[A-Z]\w+/g;

/** Adds the public types that `texts` name, recursively. @param {string[]} texts @param {Set<PublicType>} collected */
function collectTypes(texts, collected = new Set()) {
  for (const [name] of texts.join(' ').matchAll(typeNamePattern)) {
    const type = types.get(name);
    if (!type || collected.has(type)) continue;
    const parts = [...type.fields, ...type.alternatives].map((part) => part.type);
    collectTypes([...parts, ...type.includes], collected.add(type));
  }
  return collected;
}

const listTypes = (/** @type {PublicFunction} */ { parameters, result }) =>
  collectTypes([...parameters.map(({ type }) => type), result]);

const typeUses = [...functions.values()].flatMap((entry) => [...listTypes(entry)]);
const sharedTypes = collectTypes(
  ['CladenceError'],
  new Set(typeUses.filter((type, index) => typeUses.indexOf(type) !== index)),
);

/** Escapes a type's text for Markdown, and links each public type. @param {string} text */
const linkTypeNames = (text) =>
  text.replace(/[<|]|\[(?!\])/g, '\\$&').replace(typeNamePattern, (name) => {
    const type = types.get(name);
    return type ? `[${name}](#${type.kind}-${name.toLowerCase()})` : name;
  });

/** Returns a Markdown table, omitting empty columns. @param {string[]} header @param {string[][]} rows */
function renderTable(header, rows) {
  if (rows.length === 0) return '';
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.filter((_, column) => rows.some((row) => row[column])).join(' | ')} |`)
    .join('\n');
}

const formatLabel = (/** @type {Field} */ { name, optional }) => name + (optional ? '?' : '');
const compareRequiredFirst = (/** @type {Field} */ first, /** @type {Field} */ second) =>
  Number(first.optional) - Number(second.optional);
const formatLiterals = (/** @type {string} */ text) => text.replace(/'[\w-]+'|^(false|[\d.]+)$/g, '`$&`');

/** @param {PublicType} type */
function renderType({ name, kind, text, fields, includes, alternatives }) {
  const [first] = alternatives;
  return [
    `#### ${kind} ${name}`,
    text,
    alternatives.length === 1
      ? linkTypeNames(first?.type ?? '')
      : renderTable(
          ['Value', 'Meaning'],
          alternatives.map((alternative) => [`\`${alternative.type.replaceAll('|', '\\|')}\``, alternative.text]),
        ),
    renderTable(
      ['Field', 'Type', 'Default', 'Meaning'],
      fields
        .toSorted(compareRequiredFirst)
        .map((field) => [
          `\`${formatLabel(field)}\``,
          linkTypeNames(field.type),
          formatLiterals(field.byDefault),
          field.text,
        ]),
    ),
    includes.length > 0 ? `It also has the fields of ${linkTypeNames(includes.join(' and '))}.` : '',
  ];
}

/** @param {PublicFunction} entry */
function renderFunction(entry) {
  const parameters = entry.parameters.map((parameter) => `${formatLabel(parameter)}: ${parameter.type}`);
  return [
    `### ${entry.name}`,
    `**${entry.name}**${linkTypeNames(`(${parameters.join(', ')}): ${entry.result}`)}`,
    entry.text,
    ...[...listTypes(entry)].filter((type) => !sharedTypes.has(type)).flatMap(renderType),
  ];
}

/** Returns the formatted text of docs/api.md. */
export function renderApiPage() {
  const contents = sections.map(({ title, members }) => [
    title,
    members.map(({ name }) => `[\`${name}\`](#${name.toLowerCase()})`).join(', '),
  ]);
  const blocks = [
    introduction,
    renderTable(['Topic', 'Functions'], contents),
    ...sections.flatMap(({ title, page, members }) => [
      `## ${title}`,
      `[${page}](${page}) explains these.`,
      ...members.flatMap(renderFunction),
    ]),
    '## Constants',
    ...constants.flatMap(({ name, text }) => [`### ${name}`, text]),
    '## Shared types',
    ...[...sharedTypes].sort((first, second) => (first.name < second.name ? -1 : 1)).flatMap(renderType),
  ];
  const biome = join(projectRoot, 'node_modules', '@biomejs', 'biome', 'bin', 'biome');
  return execFileSync(process.execPath, [biome, 'format', '--stdin-file-path=docs/api.md'], {
    cwd: projectRoot,
    input: `${blocks.filter(Boolean).join('\n\n')}\n`,
    encoding: 'utf8',
  });
}
