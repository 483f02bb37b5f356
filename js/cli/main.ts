import manifest from '../../package.json' with { type: 'json' };
import { CladenceError } from '../errors.js';
import { createOptionError } from '../options/parse.js';
import { type Command, isDefaultOutput, outputFlags, type Report } from './command.js';
import { commands } from './commands/index.js';
import { type FlagValues, formatFlag, parseFlags, requireAtMostOne } from './flags.js';
import { formatCsv, formatJson, formatText, type Row } from './formats.js';
import { formatCommandHelp, formatOverview } from './help.js';
import { startLibrary } from './library.js';
import { formatError, type MessageContext, translateMessage } from './messages.js';
import { clearProgress, writeDiagnostic } from './terminal.js';

const findCommand = (name = '') => (Object.hasOwn(commands, name) ? commands[name] : undefined);
const isHelpFlag = (arg: string) => arg === '--help' || arg === '-h';

function createContext(name: string): MessageContext {
  const command = findCommand(name);
  return { flags: { ...command?.options, ...command?.input, ...outputFlags }, commands };
}

/** Translates the cells that hold the library's messages. */
function translateRow(row: Row, context: MessageContext): Row {
  const translated = { ...row };
  for (const key of ['message', 'error']) {
    if (typeof row[key] === 'string') translated[key] = translateMessage(row[key], context);
  }
  return translated;
}

async function formatOutput(report: Report, values: FlagValues, context: MessageContext): Promise<string> {
  const { byName, defaults, hint } = report.tables;
  const getRows = (name: string) => {
    const rows = byName[name]?.();
    if (rows) return rows.map((row) => translateRow(row, context));
    throw createOptionError(`This run has no table ${name}. It has ${Object.keys(byName).join(', ')}.`);
  };
  if (values.json) return formatJson({ version: manifest.version, ...(await report.getResult()) });
  if (!isDefaultOutput(values)) {
    const name = (values.table ?? Object.keys(byName)[0]) as string;
    const rows = getRows(name);
    if (rows.length > 0) return (values.csv ? formatCsv : formatText)(rows);
    writeDiagnostic(`the table ${name} has no rows`);
    return '';
  }
  if (report.getText) return report.getText();
  if (hint) writeDiagnostic(hint);
  return defaults
    .map(getRows)
    .filter((rows) => rows.length > 0)
    .map(formatText)
    .join('\n');
}

/** Checks what can be checked before the computation, which may take hours. */
function validateArguments(name: string, { input, tableNames }: Command, files: string[], values: FlagValues): void {
  if (!input && files.length > 0)
    throw createOptionError(`${name} reads no tree file, and "${files[0]}" is not a flag.`);
  requireAtMostOne(values, 'json', 'csv');
  requireAtMostOne(values, 'json', 'table');
  if ('table' in values && !tableNames.includes(values.table as string))
    throw createOptionError(`--table must be one of ${tableNames.join(', ')}.`);
  const partKey = ['first', 'savePart', 'join'].find((key) => key in values);
  if (partKey && !('seed' in values))
    throw createOptionError(`${formatFlag(partKey)} needs the --seed that all parts share.`);
}

async function runCommand(name: string, args: string[]): Promise<string> {
  if (name === '--version') return `${manifest.version}\n`;
  if (name === 'help' && findCommand(args[0])) return runCommand(args[0] as string, ['--help']);
  if (name === 'help' || isHelpFlag(name)) return formatOverview(commands);
  const command = findCommand(name);
  if (!command) {
    const cause = name ? `"${name}" is not a command` : 'Name a command';
    throw createOptionError(`${cause}: use ${Object.keys(commands).join(', ')} or --help.`);
  }
  const context = createContext(name);
  if (args.some(isHelpFlag)) return startLibrary().then(() => formatCommandHelp(name, command, context));
  const { files, values } = parseFlags(args, context.flags);
  validateArguments(name, command, files, values);
  await startLibrary(values.workers);
  const report = await command.run(files, values);
  const output = await formatOutput(report, values, context);
  for (const message of new Set(report.warnings.map(({ message }) => message)))
    writeDiagnostic(`warning: ${translateMessage(message, context)}`);
  if (report.seed !== undefined && !('seed' in values)) writeDiagnostic(`repeat this run with --seed ${report.seed}`);
  return output;
}

/** Runs one command, and returns the exit status: 2 for an invalid flag, and 1 for any other failure. */
export async function main([name = '', ...args]: string[]): Promise<number> {
  try {
    const output = await runCommand(name, args);
    clearProgress();
    process.stdout.write(output);
    return 0;
  } catch (error) {
    const code = error instanceof CladenceError ? error.code : 'internal';
    writeDiagnostic(`${formatError(error, createContext(name))} [${code}]`);
    return code === 'invalid-option' ? 2 : 1;
  }
}
