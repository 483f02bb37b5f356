export type { TreeText } from '../../options/text.js';
export type { BranchingTimesFile } from './ages-file.js';
export type {
  Clade,
  CladeSelection,
  CladeSplit,
  SelectCladeOptions,
  SkippedClade,
  SplitCladesOptions,
} from './clades.js';
export type {
  CladeOptions,
  DropOptions,
  DropOutgroupOptions,
  MakeUltrametricOptions,
  RerootOptions,
  RescaleOptions,
} from './edits.js';
export type { ReadOptions, TreeFile } from './files.js';
export type { Table } from './table.js';
export type { CalibrationRow, ColumnOptions, TraitOptions, TraitTable } from './table-extractors.js';
export type { UnmatchedName } from './tip-names.js';
export type { WriteOptions } from './write.js';
