import type { Warning } from './errors.js';
import type { DeclaredSettings, ModelName } from './generated/models.js';
import type { Control } from './options/parse.js';
import type { Trees } from './tree.js';

export type { ModelName };

/** The kind of explanation that a model offers. */
export type Hypothesis = 'constant' | 'time' | 'environment' | 'diversity' | 'protracted' | 'age' | 'lineage' | 'trait';

/** A function of age that is linear between `ages`. A rate is constant beyond them; a covariate must cover the tree. */
export interface Curve {
  ages: ArrayLike<number>;
  values: ArrayLike<number>;
}

/** The state of each tip by its label, or `null` where it is unknown. States are numbered in sorted order. */
export type Traits = Readonly<Record<string, string | null | undefined>>;

/** The smallest clade that holds `tips` is sampled with probability `fraction`. */
export interface CladeFraction {
  tips: readonly string[];
  fraction: number;
}

/** Values by name, such as `{ lambda: 1, mu: 0.5 }` or `{ rates: [2, 1], advance: [0.5] }`. */
export type Parameters = Record<string, number | readonly number[] | Curve | undefined>;

/** One value for all trees of a set, or one for each. */
export type PerTree = number | readonly number[];

/** Which of the clade's living species are in the tree. */
export type Sampling =
  /** All of them. */
  | { scheme: 'complete' }
  /** Each species is in the tree with probability `fraction`. With `traits`, a list has one entry for each state. */
  | { scheme: 'uniform'; fraction: PerTree }
  /** The same, with the tips over `totalSpecies` as the fraction. */
  | { scheme: 'uniform'; totalSpecies: PerTree }
  /** `diversified`: the tips span the oldest splits. `count`: they are a random draw from `totalSpecies`. */
  | { scheme: 'diversified' | 'count'; totalSpecies: PerTree }
  /** One tip for each lineage alive at `cutoffAge`, and the others a random draw from the remaining species. */
  | { scheme: 'stratified'; totalSpecies: PerTree; cutoffAge: PerTree };

/** What the likelihood takes as given. */
export type Condition =
  /** That the founders left sampled descendants. */
  | 'survival'
  /** Only the age of the origin. */
  | 'none'
  /** The number of species. For dated models. */
  | 'taxa'
  /** That the tree has at least three tips. For dated models. */
  | 'three-tips';

/** What a model is fitted to. Dated models also take the ages of the splits: one list, or one for each tree. */
export type Data = Trees | { branchingTimes: ArrayLike<number> | readonly ArrayLike<number>[] };

/** The options that define a model. Each model takes those that `describeModels` lists for it. */
export interface ModelSettings extends DeclaredSettings {
  /** Which living species are in the tree. @default complete */
  sampling?: Sampling | undefined;
  /** What the likelihood takes as given. @default 'survival' */
  condition?: Condition | undefined;
  /** Start from one lineage at this age. @default from two at the crown */
  stemAge?: PerTree | undefined;
}

export interface ModelChoice extends ModelSettings {
  model: ModelName;
  /** Parameters held at a value. In a list, `null` leaves an entry free. */
  fixed?: Record<string, number | readonly (number | null)[] | undefined> | undefined;
}

export interface Pooling {
  /** Pool trees even though they all have the same tips. @default false */
  independent?: boolean | undefined;
}

export interface LikelihoodOptions extends ModelSettings, Pooling, Control {
  model: ModelName;
  parameters: Parameters;
}

export interface FitOptions extends ModelChoice, Pooling, Control {
  /** Random starts to try besides the model's own, up to 1 million, to check a result. @default 0 */
  extraStarts?: number | undefined;
}

/** The best maximum of one model, with the options that define it. It is plain data, and survives JSON. */
export interface Fit extends ModelChoice, Pooling {
  sampling: Sampling;
  condition: Condition;
  /** Maximum-likelihood estimates. */
  parameters: Record<string, number | number[]>;
  logLikelihood: number;
  /** Free parameters. */
  parameterCount: number;
  /** n − 1 for each tree of n tips. */
  sampleSize: number;
  aic: number;
  /** `null` where the sample is too small for it. */
  aicc: number | null;
  bic: number;
  /** From the observed information; `null` for a parameter that is fixed, on a bound or undetermined. */
  standardErrors: Record<string, number | null | (number | null)[]>;
  /** The inverse observed information, over the parameters that have a standard error, labelled as in `rates[0]`. */
  covariance: { labels: string[]; matrix: number[][] };
  /**
   * Values that follow from the parameters. By model: `netDiversification`, `turnover`, `extinctionFraction`,
   * `correctedLambda`, `initialSpeciation`, `meanDuration`, `medianDuration`, `meanWaitingTime`, `medianWaitingTime`.
   */
  derived: Record<string, number>;
  /** False where the optimizer stopped while the log-likelihood was still increasing. */
  converged: boolean;
  warnings: Warning[];
  /** Tips in all trees. */
  tips: number;
  /** The crown or stem age; the oldest in a set. `null` where the tree is not dated. */
  origin: number | null;
  /** How many starts the search tried, those of nested models included. */
  starts: number;
}

export interface ParameterDescription {
  name: string;
  description: string;
  /** A plausible value, for a form. An array where the parameter is a list. */
  example: number | number[];
}

/** An option of a model, from which its flag and its form field are generated. */
export interface SettingDescription {
  name: keyof ModelSettings;
  label: string;
  description: string;
  kind: 'boolean' | 'integer' | 'number' | 'ages' | 'covariate' | 'traits' | 'clades';
  /** The lower limit of a number. */
  minimum: number;
  /** The upper limit of a number, or of the length of a list. */
  maximum: number;
  /** Whether it changes the data that the likelihood describes, so that models without it are not comparable. */
  changesData: boolean;
}

export interface ModelDescription {
  model: ModelName;
  title: string;
  description: string;
  /** The engine that computes its likelihood. */
  family: 'waiting-time' | 'dated' | 'lineage' | 'diversity';
  hypothesis: Hypothesis;
  /** The publications to cite for it. */
  citations: string[];
  /** The keys of `ModelSettings` that it takes. */
  settings: (keyof ModelSettings)[];
  /** Those of `settings` that belong to the model itself: all but `sampling`, `condition` and `stemAge`. */
  settingDescriptions: SettingDescription[];
  samplingSchemes: Sampling['scheme'][];
  conditions: Condition[];
  /** The models that are special cases of it, nearest first. */
  nestedModels: ModelName[];
  /** Whether a fit takes many times as long as most. Its replicates then start from the original fit. */
  isCostly: boolean;
  parameters: ParameterDescription[];
}
