// Declares and parses flags. A flag's key is the name of the library's option where it has one: `stemAge` is `--stem-age`.
import { type ParseArgsConfig, parseArgs } from 'node:util';
import { getErrorMessage } from '../errors.js';
import { createOptionError } from '../options/parse.js';
import { acceptJson, parseNumber } from './values.js';

export interface Flag {
  help: string;
  /** The name of its value in the help. A flag without one is boolean. */
  placeholder?: string;
  /** Whether repeats are joined with commas. Otherwise a repeat is an error. */
  isList?: boolean;
  parse?(text: string): unknown;
  /** The library's functions and options that it stands for in messages, besides its key. */
  libraryNames?: string[];
}

export type Flags = Record<string, Flag>;
export type FlagValues = Record<string, unknown>;

export const createBooleanFlag = (help: string): Flag => ({ help });
export const createTextFlag = (placeholder: string, help: string): Flag => ({ placeholder, help });
export const createNumberFlag = (placeholder: string, help: string): Flag => ({
  placeholder,
  help,
  parse: parseNumber,
});
export const createListFlag = (placeholder: string, parse: (text: string) => unknown, help: string): Flag => ({
  placeholder: `${placeholder},...`,
  help,
  isList: true,
  parse: acceptJson(parse),
});

const toKebabCase = (key: string) => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

export const formatFlag = (key: string) => `--${toKebabCase(key)}`;

/** Returns the entries of `values` that belong to `flags`. */
export const pickValues = (values: FlagValues, flags: Flags): FlagValues =>
  Object.fromEntries(Object.entries(values).filter(([key]) => key in flags));

export function requireAtMostOne(values: FlagValues, ...keys: string[]): void {
  const [first, second] = keys.filter((key) => key in values).map(formatFlag);
  if (second) throw createOptionError(`Give ${first} or ${second}, not both.`);
}

/** Refuses the flag `key` without the flag `requiredKey`. */
export function requireWith(values: FlagValues, key: string, requiredKey: string): void {
  if (key in values && !(requiredKey in values))
    throw createOptionError(`${formatFlag(key)} needs ${formatFlag(requiredKey)}.`);
}

function parseFlagValue(key: string, { isList, parse }: Flag, texts: string[]): unknown {
  try {
    if (texts.length > 1 && !isList) throw createOptionError('it is given twice');
    return parse ? parse(texts.join()) : texts.join();
  } catch (error) {
    throw createOptionError(`${formatFlag(key)}: ${getErrorMessage(error).replace(/\.$/, '')}.`);
  }
}

export function parseFlags(args: string[], flags: Flags): { files: string[]; values: FlagValues } {
  const options: ParseArgsConfig['options'] = {};
  // Without `multiple`, a repeat would silently replace the earlier value.
  for (const [key, { placeholder }] of Object.entries(flags)) {
    options[toKebabCase(key)] = placeholder ? { type: 'string', multiple: true } : { type: 'boolean' };
  }
  let parsed: ReturnType<typeof parseArgs>;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw createOptionError(`${getErrorMessage(error).split(/\.\s|\.$/)[0]}. See --help.`);
  }
  const values: FlagValues = {};
  for (const [key, flag] of Object.entries(flags)) {
    const given = parsed.values[toKebabCase(key)];
    if (given) values[key] = flag.placeholder ? parseFlagValue(key, flag, given as string[]) : true;
  }
  return { files: parsed.positionals, values };
}
