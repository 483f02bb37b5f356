import type { ComponentType } from 'preact';
import { branchRatesKind } from '../../analysis/kinds/branch-rates.js';
import { adequacyKind, bootstrapKind, profileKind, ratioTestKind, surfaceKind } from '../../analysis/kinds/checks.js';
import { combinedFitKind, comparisonKind, perTreeComparisonKind } from '../../analysis/kinds/comparison.js';
import { corrTestKind, perTreeCorrTestKind } from '../../analysis/kinds/corrtest.js';
import { posteriorKind, predictiveTestKind, treeSamplePosteriorKind } from '../../analysis/kinds/posterior.js';
import { betaKind, combinedBetaKind, perTreeBetaKind, perTreeSummaryKind } from '../../analysis/kinds/shape.js';
import { simulationKind } from '../../analysis/kinds/simulation.js';
import type { FitReference, Run, TreeAnalysis } from '../../analysis/types.js';
import { CorrTestResult, PerTreeCorrTestCard } from '../corrtest/result.js';
import { AdequacyCard } from '../models/adequacy.js';
import { BootstrapCard } from '../models/bootstrap.js';
import { BranchRatesCard } from '../models/branch-rates.js';
import { ComparisonCard, DensityCard } from '../models/comparison.js';
import { FitCard } from '../models/fit.js';
import { createFitContext, type FitContext, getExaminedFit } from '../models/fit-context.js';
import { LikelihoodCard } from '../models/likelihood.js';
import { CombinedFitCard, PerTreeComparison } from '../models/per-tree.js';
import { RatioTestCard } from '../models/ratio-test.js';
import { SummaryCard } from '../models/summary.js';
import { PosteriorCard, PredictiveTestCard } from '../posterior/cards.js';
import { BayesFactorSection, TreeSamplePosteriorSection } from '../posterior/report.js';
import type { ResultProps } from '../result-props.js';
import { BalanceCard, CombinedBetaCard, PerTreeBetaCard, PerTreeSummaryCard, TempoCard } from '../shape/cards.js';
import { SimulationCard } from '../simulate/view.js';
import { studySections } from './study-sections.js';

type Section = ComponentType<{ analysis: TreeAnalysis; run: Run }>;

const defineSection = <Kind extends { name: string }>(kind: Kind, ...cards: ComponentType<ResultProps<Kind>>[]) =>
  [kind.name, cards as unknown as Section[]] as const;

type RunProps = { analysis: TreeAnalysis; run: Pick<Run, 'inputs'> };

const getFitContext = ({ analysis, run }: RunProps) =>
  createFitContext(analysis, getExaminedFit(run.inputs) as FitReference);

const adaptFitCard = (FitDetailCard: ComponentType<FitContext>) => (props: RunProps) => (
  <FitDetailCard {...getFitContext(props)} />
);

/** The cards that show a run of each kind in the report. */
export const reportSections = new Map([
  defineSection(
    betaKind,
    BalanceCard,
    ({ analysis: { dataset } }) => dataset.summary.ultrametric && <TempoCard dataset={dataset} />,
  ),
  defineSection(perTreeBetaKind, PerTreeBetaCard),
  defineSection(combinedBetaKind, CombinedBetaCard),
  defineSection(perTreeSummaryKind, PerTreeSummaryCard),
  defineSection(comparisonKind, SummaryCard, ComparisonCard, DensityCard),
  defineSection(perTreeComparisonKind, PerTreeComparison),
  defineSection(combinedFitKind, CombinedFitCard),
  defineSection(profileKind, adaptFitCard(FitCard)),
  defineSection(branchRatesKind, adaptFitCard(BranchRatesCard)),
  defineSection(surfaceKind, adaptFitCard(LikelihoodCard)),
  defineSection(bootstrapKind, adaptFitCard(BootstrapCard)),
  defineSection(adequacyKind, adaptFitCard(AdequacyCard)),
  defineSection(ratioTestKind, (props) => <RatioTestCard {...getFitContext(props)} runs={[props.run]} />),
  defineSection(posteriorKind, adaptFitCard(PosteriorCard), BayesFactorSection),
  defineSection(treeSamplePosteriorKind, TreeSamplePosteriorSection, BayesFactorSection),
  defineSection(predictiveTestKind, adaptFitCard(PredictiveTestCard)),
  defineSection(corrTestKind, CorrTestResult),
  defineSection(perTreeCorrTestKind, PerTreeCorrTestCard),
  ...studySections,
  defineSection(simulationKind, SimulationCard),
]);
