import { formatModelTitle } from '../../analysis/fits.js';
import type { PosteriorRun } from '../../analysis/kinds/posterior.js';
import type { TreeAnalysis } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { BayesFactorCard } from './bayes-factors.js';
import { PosteriorResults } from './results.js';

interface SectionProps {
  analysis: TreeAnalysis;
  run: PosteriorRun;
}

/** Compares the reported posteriors of the kind of `run` once, after the last of them. */
export function BayesFactorSection({ analysis, run }: SectionProps) {
  const runs = analysis.runs.filter(({ kind, reported }) => kind === run.kind && reported) as PosteriorRun[];
  return run === runs.at(-1) ? <BayesFactorCard runs={runs} /> : null;
}

export function TreeSamplePosteriorSection({ run: { options, result } }: SectionProps) {
  const subject = formatModelTitle(options);
  return (
    <Card title="Posterior over the sample" subject={subject}>
      <PosteriorResults posterior={result} quantities={[]} subject={subject} />
    </Card>
  );
}
