import type { ComponentType } from 'preact';
import { cladeFitsKind, cladeSplitKind } from '../../analysis/kinds/clades.js';
import { datingKind } from '../../analysis/kinds/dating.js';
import type { Run, TreeAnalysis } from '../../analysis/types.js';
import { CladeFitsCard } from '../clades/fits.js';
import { CladeSplitCard } from '../clades/split.js';
import { DatingResult } from '../dating/result.js';

type Section = ComponentType<{ analysis: TreeAnalysis; run: Run }>;

/** The report's cards for each of `studyKinds`, by the name of the kind. */
export const studySections = [
  [datingKind.name, [DatingResult]],
  [cladeSplitKind.name, [CladeSplitCard]],
  [cladeFitsKind.name, [CladeFitsCard]],
] as unknown as (readonly [string, Section[]])[];
