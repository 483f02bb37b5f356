import { cladeFitsKind, cladeSplitKind } from './clades.js';
import { datingKind } from './dating.js';
import type { RunKind } from './kind.js';

/** The kinds of run of the Dating and Clades views, in the order of the methods text. */
export const studyKinds: readonly RunKind[] = [datingKind, cladeSplitKind, cladeFitsKind];
