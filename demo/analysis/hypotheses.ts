// Turns a model comparison into plain sentences.
import type { Adequacy, Comparison, Hypothesis } from 'cladence';
import {
  criterionNames,
  formatFixed,
  formatList,
  formatNumber,
  formatPercent,
  formatPValue,
  formatStatisticName,
  uncapitalize,
} from '../format.js';
import type { Tally } from './tally.js';

interface HypothesisText {
  title: string;
  /** A noun phrase. */
  phrase: string;
  /** What support for the hypothesis does not establish. */
  caveat: string;
}

export const hypothesisTexts: Record<Hypothesis, HypothesisText> = {
  constant: {
    title: 'Constant rates',
    phrase: 'constant rates',
    caveat: 'That rates were constant. A tree of living species can miss real changes, above all in extinction.',
  },
  time: {
    title: 'Rates change through time',
    phrase: 'rates that change through time',
    caveat:
      'Whether it was speciation or extinction that changed. Many histories give the same tree, and unsampled species also look like a slowdown.',
  },
  environment: {
    title: 'Rates follow the environment',
    phrase: 'rates that follow the environmental variable',
    caveat: 'That this variable caused the change. Any variable with a similar trend would fit about as well.',
  },
  diversity: {
    title: 'Rates depend on diversity',
    phrase: 'speciation that slows as diversity grows',
    caveat: 'That niches filled up. A slowdown with time, or unsampled species, leaves nearly the same pattern.',
  },
  protracted: {
    title: 'Speciation takes time',
    phrase: 'speciation that takes time to complete',
    caveat:
      'That the duration is biological. Undescribed or unsampled young species also leave few splits near the present.',
  },
  age: {
    title: 'Rates depend on a lineage’s age',
    phrase: 'speciation that depends on a lineage’s age',
    caveat:
      'That age itself matters, or that Coxian phases are real stages. Dating error and rates that differ among clades change branch lengths in similar ways.',
  },
  lineage: {
    title: 'Rates differ among lineages',
    phrase: 'rates that differ among lineages',
    caveat: 'Why the lineages differ. A clade that is less completely sampled than the rest also looks slow.',
  },
  trait: {
    title: 'Rates depend on the trait',
    phrase: 'rates that depend on the trait',
    caveat:
      'That the trait caused the difference. Anything inherited along with it would fit as well, above all if the trait arose only a few times.',
  },
};

/** A hypothesis within this many units of the criterion of the best one cannot be told from it. */
export const decisiveDelta = 4;

export interface Conclusions {
  supported: string;
  /** For a set of trees, how often each hypothesis ranks first. */
  shares?: string;
  /** `''` if one hypothesis leads decisively. */
  indistinguishable: string;
  caveats: string[];
}

interface Standing {
  hypothesis: Hypothesis;
  delta: number;
}

const formatPhrases = (standings: readonly Standing[], conjunction?: string) =>
  formatList(
    standings.map(({ hypothesis }) => hypothesisTexts[hypothesis].phrase),
    conjunction,
  );

/** `standings` is sorted by `delta`. `unit` names the criterion. */
function describeStandings(standings: readonly Standing[], unit: string): Conclusions {
  const [best, runnerUp] = standings as [Standing, ...Standing[]];
  const contenders = standings.filter(({ delta }) => delta - best.delta <= decisiveDelta);
  const rejected = standings.slice(contenders.length);
  const constant = standings.find(({ hypothesis }) => hypothesis === 'constant');
  const isConstantEnough = constant !== undefined && contenders.includes(constant);
  const formatLead = ({ delta }: Standing) => `${formatFixed(delta - best.delta, 1)} ${unit}`;
  const { phrase } = hypothesisTexts[best.hypothesis];
  let supported: string;
  if (!runnerUp) {
    supported = `Only one hypothesis was fitted, ${phrase}, so the table says nothing for or against it.`;
  } else if (contenders.length === 1) {
    supported = `The data favour ${phrase}, by ${formatLead(runnerUp)} over the next hypothesis, ${formatPhrases([runnerUp])}.`;
  } else if (isConstantEnough) {
    const rank = best === constant ? 'They rank first' : `They are only ${formatLead(constant)} behind ${phrase}`;
    supported = `Nothing fitted here is clearly better than constant rates. ${rank}.`;
  } else {
    const lead = constant ? `Constant rates are rejected, by ${formatLead(constant)}. ` : '';
    supported = `${lead}The best-ranked hypothesis is ${phrase}, but it has no clear lead.`;
  }
  const behind = rejected.length > 0 ? ` Further behind: ${formatPhrases(rejected)}.` : '';
  const indistinguishable =
    contenders.length > 1
      ? `These lie within ${decisiveDelta} ${unit} of the best: ${contenders.map((standing) => formatPhrases([standing])).join('; ')}.${behind}`
      : '';
  const others = contenders.filter((standing) => standing !== constant);
  const caveats = isConstantEnough
    ? [
        ...(others.length > 0 ? [`That the data show ${formatPhrases(others, 'or')}.`] : []),
        hypothesisTexts.constant.caveat,
      ]
    : contenders.map(({ hypothesis }) => hypothesisTexts[hypothesis].caveat);
  const fitted = new Set(standings.map(({ hypothesis }) => hypothesis));
  const untested = (Object.keys(hypothesisTexts) as Hypothesis[]).filter((hypothesis) => !fitted.has(hypothesis));
  if (untested.length > 0) {
    const phrases = untested.map((hypothesis) => hypothesisTexts[hypothesis].phrase);
    caveats.push(`Anything about hypotheses that were not fitted: ${phrases.join('; ')}.`);
  }
  return { supported, indistinguishable, caveats };
}

export function describeComparison({ hypotheses, criterion, rows, resolution }: Comparison): Conclusions {
  const conclusions = describeStandings(hypotheses, `${criterionNames[criterion]} units`);
  // A row whose discounted support would have made it a contender.
  const discounted = rows.filter(
    ({ delta, unresolvedSupport }) =>
      2 * unresolvedSupport > decisiveDelta && delta - 2 * unresolvedSupport < -decisiveDelta,
  );
  if (discounted.length === 0) return conclusions;
  const caveat = `Anything from the pattern of branches shorter than ${formatNumber(resolution, 3)}. Some models gain from it, but dating leaves marks at that scale, so the ranking does not count it.`;
  return { ...conclusions, caveats: [...conclusions.caveats, caveat] };
}

export function describeTallies(tallies: readonly Tally[], criterion: Comparison['criterion']): Conclusions {
  const sorted = tallies.toSorted((a, b) => a.medianDelta - b.medianDelta);
  const standings = sorted.map(({ name, medianDelta }) => ({ hypothesis: name as Hypothesis, delta: medianDelta }));
  const conclusions = describeStandings(standings, `median ${criterionNames[criterion]} units`);
  const shares = sorted
    .filter(({ bestCount }) => bestCount > 0)
    .map(({ name, bestShare }) => `${hypothesisTexts[name as Hypothesis].phrase} on ${formatPercent(bestShare)}`);
  return {
    ...conclusions,
    shares: `First place goes to ${formatList(shares)} of the trees.`,
  };
}

export function describeAdequacy(title: string, adequacy: Adequacy | undefined): string {
  if (!adequacy)
    return `Not tested yet. “${title}” is the best of the table, and could still describe the data poorly.`;
  const statistics = Object.entries(adequacy.statistics);
  const formatName = (name: string) => uncapitalize(formatStatisticName(name));
  const rejections = statistics
    .filter(([, { rejected }]) => rejected)
    .map(
      ([name, { pValue, pValueIsUpperBound }]) =>
        `${formatName(name)} (P ${pValueIsUpperBound ? '' : '= '}${formatPValue(pValue, pValueIsUpperBound)})`,
    );
  if (rejections.length > 0) {
    return `No. Trees simulated from “${title}” differ from the data in ${formatList(rejections)}. Treat its estimates with caution.`;
  }
  if (statistics.length === 0 || statistics.some(([, { rejected }]) => rejected === null)) {
    return `No verdict. The test of “${title}” had too few replicates.`;
  }
  return `Not rejected. Trees simulated from “${title}” resemble the data in ${formatList(statistics.map(([name]) => formatName(name)))}.`;
}
