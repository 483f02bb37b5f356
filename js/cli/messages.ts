// The library's messages name options and functions in backticks. The command line shows flags and commands instead.
import { CladenceError, getErrorMessage } from '../errors.js';
import type { Command } from './command.js';
import { LocatedError } from './files.js';
import { type Flags, formatFlag } from './flags.js';

export interface MessageContext {
  /** Those of the command that is running. */
  flags: Flags;
  commands: Record<string, Command>;
}

const findByLibraryName = (entries: Record<string, { libraryNames?: string[] }>, name: string) =>
  Object.keys(entries).find((key) => entries[key]?.libraryNames?.includes(name));

function findFlag(name: string, flags: Flags): string | undefined {
  const key = Object.hasOwn(flags, name) ? name : findByLibraryName(flags, name);
  return key && formatFlag(key);
}

/** Returns the flag or command for an option's path or a function's name, or `undefined` if there is none. */
function translateName(name: string, { flags, commands }: MessageContext): string | undefined {
  const [, root = '', index, field] = /^(\w+)(?:\[(\d+)\])?(?:\.(.+))?$/s.exec(name) ?? [];
  const flag = findFlag(root, flags);
  const details = [index && `entry ${Number(index) + 1}`, field].filter(Boolean).join(', ');
  if (flag) return details ? `${flag} (${details})` : flag;
  const command = findByLibraryName(commands, name);
  if (command) return `cladence ${command}`;
  const other = Object.entries(commands).find(([, { input = {} }]) => findByLibraryName(input, name));
  return other && `cladence ${other[0]} ${findFlag(name, other[1].input ?? {})}`;
}

// Text in double quotes is the user's. Two alternatives are matched together, since they may be one flag.
const namePattern = /"[^"]*"|`([\w.[\]-]+)`(?: or `([\w.[\]-]+)`)?/g;

export const translateMessage = (message: string, context: MessageContext): string =>
  message.replace(namePattern, (match, ...names: [string | undefined, string | undefined]) => {
    const translations = names.slice(0, 2).flatMap((name) => (name ? (translateName(name, context) ?? name) : []));
    return [...new Set(translations)].join(' or ') || match;
  });

export function formatError(error: unknown, context: MessageContext): string {
  if (error instanceof LocatedError) return `${error.location}: ${formatError(error.cause, context)}`;
  if (!(error instanceof CladenceError)) return getErrorMessage(error);
  const { message, option, reason } = error;
  const flag = option && translateName(option, context);
  if (!flag || !reason) return translateMessage(message, context);
  // The core may put the number of a tree before the option's name.
  const prefix = message.slice(0, Math.max(0, message.lastIndexOf(`${option} ${reason}`))).replace(/options\.$/, '');
  return `${prefix}${flag} ${translateMessage(reason, context)}`;
}
