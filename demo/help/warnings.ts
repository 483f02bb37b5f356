/** By the code of a warning, or of a failure on one tree of a set. */
export const warningExplanations = {
  'absent-state': {
    title: 'A state has no tips',
    text: 'The tree then says almost nothing about the rates in that state. Check the table, or remove the state.',
  },
  'already-dated': {
    title: 'The tree may already be dated',
    text: 'Many tips end at the same depth, as in a time tree with fossils. Dating is for lengths in substitutions, and would move the fossils to the present. Drop the extinct tips instead.',
  },
  'calibration-conflict': {
    title: 'Calibrations conflict',
    text: 'No single scale fits the relative ages to every calibration, so rates were adjusted to satisfy them all. Check the named calibrations: one may be on the wrong node.',
  },
  'clock-rate': {
    title: 'Lengths were divided by the clock rate',
    text: 'MrBayes writes a clock tree in substitutions, with the rate beside it. Each tree was divided by its own rate, so lengths are now in units of time. Do not rescale them again.',
  },
  'duplicate-labels': {
    title: 'Tips share a name',
    text: 'Each such tip counts as a species, and none can be chosen by name. If they are individuals of one species, keep only one, or they will look like recent speciation.',
  },
  'failed-replicates': {
    title: 'Some replicates failed',
    text: 'They could not be simulated or fitted, and were left out. Failures are seldom a random part of the replicates, so if there are many, intervals and P-values may be biased.',
  },
  'failed-trees': {
    title: 'Some trees were left out',
    text: 'They gave no estimate of this quantity, so the interval rests on the others. If they are many, it no longer describes the whole posterior sample.',
  },
  'imprecise-marginal-likelihood': {
    title: 'The marginal likelihood is imprecise',
    text: 'Its Monte Carlo error is large enough to affect a Bayes factor. More samples reduce it.',
  },
  'inexact-likelihood': {
    title: 'The likelihood was approximated',
    text: 'The sampler used a fast approximation whose error stayed above its tolerance. Allow more evaluations before relying on the posterior.',
  },
  'invalid-option': {
    title: 'An option does not apply',
    text: 'The message names the option. In a set of trees or clades, only this one is left out.',
  },
  'left-out-lineages': {
    title: 'Lineages were left out',
    text: 'Branches of length 0 leave some relative rates undefined, and the correlations use the rest. Many such branches mean that the alignment has too few substitutions.',
  },
  'missing-lengths': {
    title: 'Branch lengths are missing',
    text: 'Rates need a length on every branch. Without them, only the tree’s shape can be analysed.',
  },
  'mixed-sampling': {
    title: 'Sampling schemes use different data',
    text: 'Some schemes treat the clade’s total number of species as data, and uniform sampling does not, so their likelihoods are not quite comparable. Compare diversified sampling with a random draw from an exact total.',
  },
  'narrow-band': {
    title: 'No band is drawn',
    text: 'A parameter lies on its bound, where a band from the curvature of the likelihood would be too narrow. Use the profile intervals.',
  },
  'negative-length': {
    title: 'Negative branch lengths',
    text: 'Summary trees with mean or median node ages can put a node below its child. Making the tree ultrametric corrects this.',
  },
  'not-converged': {
    title: 'No convergence',
    text: 'The computation stopped before its result had settled, so the true maximum may be higher, or the sample unreliable. This usually means that the model has more parameters than the tree can inform.',
  },
  'not-ultrametric': {
    title: 'The tree is not dated',
    text: 'Its tips end at different depths. Dated models cannot take it, and waiting-time models give rates per unit of branch length. If the cause is fossils, drop the extinct tips; if it is rounding, make the tree ultrametric.',
  },
  'on-bound': {
    title: 'On a bound',
    text: 'An estimate or the end of its interval lies at the edge of its allowed range, such as an extinction rate of 0. It has no standard error, and the data only limit it on one side. Report the interval, not the estimate alone.',
  },
  'one-sided-calibrations': {
    title: 'Calibrations limit one side only',
    text: 'With only minimum ages the tree could be any age older, and with only maximum ages any age younger. Intervals are open on that side.',
  },
  'outside-training': {
    title: 'Outside CorrTest’s training range',
    text: 'The score and its published bands come from simulated trees of a limited range of sizes. For yours, use the P-value from simulations of this tree.',
  },
  overcorrects: {
    title: 'The published correction overshoots',
    text: 'The published bias correction of the extinction rate does not shrink as trees grow. Prefer the bootstrap’s correction.',
  },
  'prior-dominated': {
    title: 'The prior dominates',
    text: 'The posterior of this parameter is nearly its prior, so the tree says little about it. Its estimate would change with another prior.',
  },
  'resolved-polytomies': {
    title: 'Polytomies were resolved',
    text: 'The method needs a binary tree, so each polytomy was split with branches of length 0. With many of them, the result depends on that arbitrary order.',
  },
  ridge: {
    title: 'A ridge in the likelihood',
    text: 'The named parameters can change together with almost no loss of fit, so their separate estimates are arbitrary. A quantity derived from them may still be well determined: see its interval.',
  },
  'same-taxa': {
    title: 'The trees share their tips',
    text: 'They look like a posterior sample: many versions of one history. Pooling counts that history many times, so intervals become far too narrow. Analyse each tree on its own, unless they really are independent.',
  },
  'sampled-ancestors': {
    title: 'Sampled ancestors',
    text: 'A tip of length 0 marks a fossil that lies on a branch. It is not a speciation event, so it is not counted as a split.',
  },
  'second-maximum': {
    title: 'A second maximum',
    text: 'Quite different parameter values fit almost as well as the estimates. The profile interval covers both, and may have separate pieces. Do not report the estimate alone.',
  },
  skewed: {
    title: 'Skewed replicates',
    text: 'A few extreme replicates dominate the mean, so the bias and its correction are unreliable. The interval uses quantiles, and is not affected.',
  },
  'skipped-polytomies': {
    title: 'Polytomies were skipped',
    text: 'β uses only two-way splits. If unresolved nodes tend to be the balanced or the unbalanced ones, the estimate is biased.',
  },
  'solver-failures': {
    title: 'The solver failed on some values',
    text: 'The likelihood could not be computed at very high rates, so the posterior omits them. Choose priors that exclude such rates.',
  },
  'sparse-phase': {
    title: 'A phase rests on few branches',
    text: 'One phase of the Coxian describes only the very shortest or longest branches, which is often an artefact of dating. Do not interpret it, and try fewer phases.',
  },
  'tied-ages': {
    title: 'Many nodes have the same age',
    text: 'Rounding or polytomies put several splits at one instant, which looks like a burst of speciation. A rate shift near such an age may be an artefact.',
  },
  'too-few-replicates': {
    title: 'Too few replicates',
    text: 'With this few, no P-value can reach the significance level, or the tails of an interval cannot be estimated. Run 1,000 or more.',
  },
  'too-few-tips': {
    title: 'Too few tips',
    text: 'The tree is too small for this analysis. AICc, for example, needs more splits than the model has parameters, plus one.',
  },
  'unfinished-tree': {
    title: 'The file is cut short',
    text: 'It ends in the middle of a tree, which was left out. The run may still be going, or the copy may be incomplete; if so, the results describe only its first part.',
  },
  'unknown-states': {
    title: 'Tips with no state',
    text: 'They stay in the tree, and may be in any state. That is safe if states are missing at random, and biases the rates if one state is less often recorded.',
  },
  'unmatched-labels': {
    title: 'Labels match no tip',
    text: 'Their data were ignored. Check for misspellings and synonyms, because a tip with no entry counts as unknown.',
  },
  'unmatched-names': {
    title: 'Names match no tip',
    text: 'These rows of the table were ignored. Check for misspellings and synonyms, because a tip with no row counts as unknown.',
  },
  unrooted: {
    title: 'The tree is unrooted',
    text: 'Shape and rates depend on where the root is. Root the tree on an outgroup in the Tree view.',
  },
  'unsuitable-tree': {
    title: 'The tree does not suit the analysis',
    text: 'The message gives the reason. In a set of trees, the summaries leave this tree out.',
  },
  'zero-lengths': {
    title: 'Branches of length 0',
    text: 'Lengths of 0 come from polytomies or from too few substitutions, and not from instant speciation. The message says how they were treated. If there are many, be cautious with anything that depends on short branches.',
  },
};
