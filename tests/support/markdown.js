import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Captures a fenced block's indentation, language and code. */
export const codeBlockPattern = /^( *)```(.*)\n([\s\S]*?)^\1```$/gm;

const readProse = (path) => readFileSync(path, 'utf8').replace(codeBlockPattern, '');

/** Returns the anchors that GitHub derives from the headings of the file at `path`. */
const listAnchors = (path) =>
  [...readProse(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

/** Returns the relative links in `page` whose file or anchor does not exist under `rootDirectory`. */
export function findBrokenLinks(rootDirectory, page) {
  const pagePath = join(rootDirectory, page);
  const prose = readProse(pagePath).replace(/`[^`\n]*`/g, '');
  const targets = new Set([...prose.matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, target]) => target));
  return [...targets].filter((target) => {
    const [relativePath, anchor] = target.split('#');
    const path = relativePath ? join(dirname(pagePath), relativePath) : pagePath;
    return !existsSync(path) || (anchor && !listAnchors(path).includes(anchor));
  });
}
