// Writes a module that repeats the analysis. It needs no annotations, so it is both TypeScript and JavaScript.
import { writeTrees } from 'cladence';
import { findRowIndex, listArgumentInputs } from '../analysis/inputs.js';
import type { JobControl } from '../analysis/jobs.js';
import type { Analysis, Edit, Run, RunInput } from '../analysis/types.js';
import { createBlob, splitText } from '../blob.js';

function formatKey(key: string): string {
  // In an object literal, only a computed `__proto__` defines a property.
  if (key === '__proto__') return '["__proto__"]';
  return /^[a-z]\w*$/i.test(key) ? key : JSON.stringify(key);
}

/** Formats a value as source code. Users' text appears only inside string literals, never in a name or a comment. */
function formatLiteral(value: unknown): string {
  if (Array.isArray(value) || value instanceof Float64Array) return `[${Array.from(value, formatLiteral).join(', ')}]`;
  if (typeof value === 'number') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
  if (entries.length === 0) return '{}';
  return `{ ${entries.map(([key, entry]) => `${formatKey(key)}: ${formatLiteral(entry)}`).join(', ')} }`;
}

/** Omits `options` if it is empty. */
function formatCall(name: string, args: string[], options: object): string {
  const optionsText = formatLiteral(options);
  return `cladence.${name}(${[...args, ...(optionsText === '{}' ? [] : [optionsText])].join(', ')})`;
}

function formatEdit({ call, options }: Edit): string {
  if (call === 'pickTree') return `trees = [trees[${formatLiteral(options.index)}]];`;
  if (call === 'selectClade') return `trees = (await ${formatCall(call, ['trees'], options)}).trees;`;
  if (call === 'dateTree') {
    const dating = `(await ${formatCall(call, ['undatedTree'], options)})`;
    return `undatedTree = trees[0];\ntrees = ${options.samples ? `${dating}.sampleTrees` : `[${dating}.tree]`};`;
  }
  const edit = formatCall(call, ['tree'], options);
  const callback = call === 'simulateRates' ? `async (tree) => (await ${edit}).trees[0]` : `(tree) => ${edit}`;
  return `trees = await Promise.all(trees.map(${callback}));`;
}

export const getVariableName = ({ kind, id }: Pick<Run, 'kind' | 'id'>) => `${kind}${id}`;

function formatInput(analysis: Analysis, input: RunInput): string {
  const getRunName = (runId: number) => getVariableName(analysis.runs.find(({ id }) => id === runId) as Run);
  switch (input.type) {
    case 'trees':
      return 'trees';
    case 'tree':
      return `trees[${input.index}]`;
    case 'undatedTree':
      return 'undatedTree';
    case 'clades':
      return `${getRunName(input.runId)}.clades`;
    case 'posterior':
      return getRunName(input.runId);
    case 'value':
      return formatLiteral(input.value);
    case 'fit':
      return `${getRunName(input.runId)}.rows[${findRowIndex(analysis, input)}]`;
  }
}

/** Returns the script up to the function `getTreeText`, which holds the trees. */
export function formatScriptBody(analysis: Analysis): string {
  const { dataset, runs } = analysis;
  const dataLines = dataset
    ? [
        '// The trees are at the end of this file, after any burn-in and thinning.',
        `${dataset.edits.length > 0 ? 'let' : 'const'} { trees } = await cladence.readTrees(getTreeText());`,
        ...(dataset.undatedTree ? ['let undatedTree;'] : []),
        ...dataset.edits.map(formatEdit),
        '',
      ]
    : [];
  const formatRun = (run: Run) => {
    const args = listArgumentInputs(run.inputs).map((input) => formatInput(analysis, input));
    return `export const ${getVariableName(run)} = await ${formatCall(run.call, args, run.options)};`;
  };
  return [
    'import * as cladence from "cladence";',
    '',
    ...dataLines,
    ...runs.map(formatRun),
    '',
    `console.dir({ ${runs.map(getVariableName).join(', ')} }, { depth: 4, maxArrayLength: 20 });`,
    '',
  ].join('\n');
}

/** The script embeds the original trees, so that it needs no other file. */
export async function createScript(analysis: Analysis, control?: JobControl): Promise<Blob> {
  const trees = analysis.dataset?.originalTrees;
  // NEXUS would give a name to each unnamed tree.
  const format = trees?.some(({ name }) => name) ? 'nexus' : 'newick';
  const treeText = trees && (await writeTrees(trees, { format, ...control }));
  function* generateParts(): Generator<string> {
    yield formatScriptBody(analysis);
    if (!treeText) return;
    yield '\nfunction getTreeText() {\n  return "';
    for (const chunk of splitText(treeText)) yield JSON.stringify(chunk).slice(1, -1);
    yield '";\n}\n';
  }
  return createBlob(generateParts());
}
