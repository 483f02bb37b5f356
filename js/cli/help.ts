import { type Command, outputFlags } from './command.js';
import { type Flags, formatFlag } from './flags.js';
import { alignColumns } from './formats.js';
import { api } from './library.js';
import { type MessageContext, translateMessage } from './messages.js';

const formatSection = (title: string, lines: string[][]) =>
  lines.length > 0 ? `\n${title}:\n${alignColumns(lines.map((line) => ['', ...line]))}` : '';

const wrapText = (text: string) => text.match(/\S.{0,79}(?=\s|$)|\S+/g) ?? [];

const listFlagLines = (flags: Flags, context: MessageContext) =>
  Object.entries(flags).flatMap(([key, { placeholder = '', help }]) =>
    wrapText(translateMessage(help, context)).map((line, index) => [
      index === 0 ? `${formatFlag(key)} ${placeholder}` : '',
      line,
    ]),
  );

export const formatOverview = (commands: Record<string, Command>) =>
  [
    'Macroevolution analysis of phylogenetic trees.\n\nUsage: cladence COMMAND [FILE...] [OPTIONS]\n',
    formatSection(
      'Commands',
      Object.entries(commands).map(([name, { description }]) => [name, description]),
    ),
    '\nFiles are Newick, NEXUS or RevBayes traces, gzipped or not. Without one, standard input is read.\n',
    'See cladence COMMAND --help for its options, and cladence --version for the version.\n',
  ].join('');

export async function formatCommandHelp(name: string, command: Command, context: MessageContext): Promise<string> {
  const { description, example, options, input, tableNames } = command;
  const models = 'model' in options || 'models' in options ? await api.describeModels() : [];
  return [
    `${description}.\n\nUsage:   cladence ${name} ${input ? '[FILE...] ' : ''}[OPTIONS]\nExample: cladence ${name} ${example}\n`,
    formatSection('Options', listFlagLines(options, context)),
    formatSection('Input', listFlagLines(input ?? {}, context)),
    formatSection('Output', listFlagLines(outputFlags, context)),
    formatSection('Tables', [[tableNames.join(', ')]]),
    formatSection(
      'Models',
      models.map(({ model, parameters, title }) => [model, parameters.map(({ name }) => name).join(', '), title]),
    ),
  ].join('');
}
