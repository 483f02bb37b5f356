// Diagnostics and progress, on standard error.
import type { Control } from '../options/parse.js';

/** Control characters, which a terminal would interpret, and those that reorder the surrounding text. */
export const unprintablePattern = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

export const escapeCharacter = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const escapeUnprintable = (text: string) => text.replace(unprintablePattern, escapeCharacter);

const redrawIntervalMs = 100;
const barWidth = 30;

let isBarVisible = false;

export function clearProgress(): void {
  if (isBarVisible) process.stderr.write('\r\x1b[K');
  isBarVisible = false;
}

export function writeDiagnostic(message: string): void {
  clearProgress();
  process.stderr.write(`cladence: ${escapeUnprintable(message)}\n`);
}

/** Returns the options that draw a progress bar, if standard error is a terminal, from `redrawIntervalMs` on. */
export function createProgressOptions(label: string): Control {
  if (!process.stderr.isTTY) return {};
  let drawnAt = performance.now();
  return {
    onProgress({ done, total }) {
      if (performance.now() - drawnAt < redrawIntervalMs) return;
      drawnAt = performance.now();
      const bar = '#'.repeat(Math.floor((barWidth * done) / total)).padEnd(barWidth, '.');
      const state = Number.isFinite(total) ? `[${bar}] ${Math.floor((100 * done) / total)}%` : `${done >> 20} MB`;
      process.stderr.write(`\r${label} ${state}\x1b[K`);
      isBarVisible = true;
    },
  };
}
