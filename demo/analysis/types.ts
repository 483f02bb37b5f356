import type {
  BetaEstimate,
  ClockSimulation,
  checkSuitability,
  ModelSimulation,
  Summary,
  Tree,
  TreeFile,
  Warning,
} from 'cladence';

/** Refers to one row of a comparison by `getFitKey`, which does not change when the rows are ranked again. */
export interface FitReference {
  type: 'fit';
  runId: number;
  key: string;
  /** `false` if the run depends on the fit, and its call does not take it. */
  isArgument?: false;
}

/** Refers to the result of a `samplePosterior` run. `logMarginalLikelihood` differs once that run has other draws. */
export interface PosteriorReference {
  type: 'posterior';
  runId: number;
  logMarginalLikelihood: number;
}

/** Refers to the clades of a `splitClades` run. `checksum` differs once that run is repeated with another result. */
export interface CladesReference {
  type: 'clades';
  runId: number;
  checksum: number;
}

/** A positional argument of a library call. */
export type RunInput =
  /** All edited trees. */
  | { type: 'trees' }
  | { type: 'tree'; index: number }
  | { type: 'undatedTree' }
  /** A constant, such as the name of the function that `forEachTree` calls. */
  | { type: 'value'; value: unknown }
  | FitReference
  | PosteriorReference
  | CladesReference;

/** One completed call of the library: `result` is `call(...inputs, options)`. */
export interface Run<Options = object, Result = unknown> {
  id: number;
  /** The name of its `RunKind`. */
  kind: string;
  call: string;
  inputs: RunInput[];
  options: Options;
  result: Result;
  /** Whether the methods text and the report include it. */
  reported: boolean;
}

export const editCalls = [
  'pickTree',
  'extractClade',
  'selectClade',
  'dropTips',
  'dropExtinctTips',
  'dropOutgroup',
  'reroot',
  'rescale',
  'makeUltrametric',
  'simulateRates',
  'dateTree',
] as const;

export interface Edit {
  call: (typeof editCalls)[number];
  options: Record<string, unknown>;
  /** A verb phrase in the past tense, to follow "We". */
  description: string;
}

export type SimulationOptions = ModelSimulation | ClockSimulation;

interface SourceBase {
  name: string;
  /** Edits that `originalTrees` already has: a version 1 file holds only the edited trees. */
  priorEdits?: Edit[];
}

export interface FileSource extends SourceBase {
  kind: 'file';
  format: TreeFile['format'];
  treesInFile: number;
  options: { burnin: number; thin: number };
  warnings: Warning[];
}

export interface SimulationSource extends SourceBase {
  kind: 'simulation';
  options: SimulationOptions;
}

export type Source = FileSource | SimulationSource;

/** The part of a dataset that is saved. */
export interface DatasetState {
  source: Source;
  /** After the burn-in and thinning, and before `edits`. */
  originalTrees: Tree[];
  edits: Edit[];
  /** After `edits`. */
  trees: Tree[];
  /** The tree in substitutions that the last `dateTree` edit took. */
  undatedTree?: Tree | undefined;
  pooled: boolean;
  /** The index of the tree that is drawn. */
  shownIndex: number;
  /** A snapshot of the source file, for reading it with another burn-in. It is not saved. */
  file?: Blob | undefined;
}

export type Suitability = Awaited<ReturnType<typeof checkSuitability>>;

export interface Dataset extends DatasetState {
  /** Of the shown tree. */
  summary: Summary;
  /** Of the shown tree. */
  suitability: Suitability;
  /** Of the shown tree, if it is suitable. */
  beta: BetaEstimate | undefined;
  isPosteriorSample: boolean;
}

export interface Analysis {
  /** Its key in the browser's storage. It is not saved. */
  id: string;
  /** The releases that produced the results. */
  software: string[];
  dataset: Dataset | undefined;
  runs: readonly Run[];
}

/** An analysis with trees. */
export type TreeAnalysis = Analysis & { dataset: Dataset };

/** The text of a form's fields, by field name. */
export type Draft = Readonly<Record<string, string>>;

/** Everything that is saved, and that Undo restores. */
export interface Snapshot {
  analysis: Analysis;
  /** By form id. */
  drafts: Readonly<Record<string, Draft>>;
}
