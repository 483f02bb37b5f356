/** The entries that `Term` links to, other than warning codes. */
export const terms = {
  adequacy: {
    title: 'Adequacy',
    text: 'A ranking only says which model is least bad. An adequacy test simulates trees from the fit and asks whether yours looks like them. Each statistic is tested at 5%, so with several, one may be rejected by chance.',
  },
  'age-interval': {
    title: 'Interval of an age',
    text: 'The central 95% of datings simulated with the rate variation and sampling noise estimated from this tree, within the range that the calibrations allow. It leaves out errors in the topology, the substitution model and the calibrations themselves. With no maximum age it has no upper end.',
  },
  'bayes-factor': {
    title: 'Bayes factor',
    text: 'The ratio of two marginal likelihoods: how much better one model predicted the tree than another. A natural logarithm within 1 of 0 says little, and one beyond 3 is usually called strong. It depends on the priors even where the estimates do not, so report them with it.',
  },
  beta: {
    title: 'Aldous’ β',
    text: 'The balance of a tree’s splits, from −2 (a caterpillar tree) to 10. Any process that treats all lineages alike gives 0; published trees tend to give about −1. It uses the topology alone.',
  },
  'between-tree-share': {
    title: 'Share of variance between trees',
    text: 'The part of an estimate’s uncertainty that comes from differences among the trees of the sample. The rest is the estimation error that each tree has on its own.',
  },
  bootstrap: {
    title: 'Parametric bootstrap',
    text: 'Trees are simulated from the fit and fitted again. The spread of those estimates gives an interval, and their mean less the estimate gives the bias. It assumes that the model is right.',
  },
  burnin: {
    title: 'Burn-in',
    text: 'The first trees of an MCMC run, drawn before the chain reached the posterior distribution. Give a number of trees, a fraction such as 0.25, or a percentage such as 25%.',
  },
  'combined-interval': {
    title: 'Interval over a posterior sample',
    text: 'Each tree gives a confidence distribution, from its profile likelihood, and these are mixed. The interval therefore includes both the estimation error on one tree and the uncertainty of the tree. With identical trees it is the profile interval.',
  },
  condition: {
    title: 'Conditioning',
    text: 'What the likelihood takes as given. A clade is studied only if it survived, so the default conditions on survival. Models can be compared only under the same condition.',
  },
  'corrtest-score': {
    title: 'CorrTest score',
    text: 'From 0, for independent rates, to 1, for rates that are inherited. It combines the correlations of relative rates between sister lineages and between ancestors and descendants.',
  },
  'credible-interval': {
    title: 'Credible interval',
    text: 'The central 95% of the posterior. Given the model and the priors, the quantity lies within it with that probability.',
  },
  criterion: {
    title: 'Information criterion',
    text: 'AIC, AICc and BIC weigh a model’s log-likelihood against its number of parameters; lower is better. AICc corrects AIC for small trees, and BIC penalises parameters more. Δ is the distance from the best row: up to about 4, the data cannot tell two models apart.',
  },
  'effective-sample-size': {
    title: 'Effective sample size (ESS)',
    text: 'The number of independent draws that would be as precise as the sampler’s correlated ones. Sampling continues until every quantity reaches the size asked for. It cannot reveal a region that no chain has visited, so compare two seeds if parameters are weakly determined.',
  },
  gamma: {
    title: 'Pybus and Harvey’s γ',
    text: 'Whether splits lie nearer the root (negative) or the tips (positive) than under pure birth, for which γ is about standard normal. Missing species make it negative, and extinction makes it positive.',
  },
  hypothesis: {
    title: 'Hypothesis',
    text: 'A group of models that share one explanation, such as rates that change through time. A hypothesis is ranked by its best model.',
  },
  'log-likelihood': {
    title: 'Log-likelihood',
    text: 'The logarithm of the probability density of the tree under the model, at the estimates. Only differences between models of the same tree have a meaning.',
  },
  'marginal-likelihood': {
    title: 'Marginal likelihood',
    text: 'The likelihood averaged over the prior, which penalises parameters that the tree does not need. The ± is its Monte Carlo standard error. Over a sample of trees, it is the mean of their logarithms.',
  },
  'p-value': {
    title: 'Simulated P-value',
    text: 'The share of simulations at least as extreme as the data, with the data counted as one of them. “≤” means that none was as extreme, so more replicates could give a smaller value.',
  },
  polytomy: {
    title: 'Polytomy',
    text: 'A node with three or more children, usually because the order of the splits is unknown. β skips polytomies.',
  },
  pooling: {
    title: 'Pooling',
    text: 'Pooling multiplies the likelihoods of several trees, as if one process had made each independently. That suits separate clades or simulated trees. The trees of a posterior sample are versions of one history, and pooling them makes intervals falsely narrow.',
  },
  prior: {
    title: 'Prior',
    text: 'The distribution of a parameter before the tree is seen. The defaults are wide, and take their scale from the tree. If prior and posterior overlap by more than 75%, the estimate mostly repeats the prior.',
  },
  'profile-interval': {
    title: 'Profile-likelihood interval',
    text: 'All values whose best log-likelihood is within 1.92 of the maximum. It has several pieces if the likelihood has separate peaks, and ends at ∞ or at a bound if the data set no limit on that side.',
  },
  'published-p': {
    title: 'Published P',
    text: 'The band of P-values that the authors of CorrTest give for a score. It is the same for every tree, whereas “P for this tree” comes from simulations of yours.',
  },
  range: {
    title: 'Range over trees',
    text: 'The central 95% of the values that single trees give. It shows how much the trees differ, and is not a confidence interval: it leaves out each tree’s own estimation error, which is usually the larger part.',
  },
  'rate-variation': {
    title: 'Kishino’s ν',
    text: 'The variance that the logarithm of the molecular rate gains from the root to the present. It is 0 if rates are not inherited, and can guide the prior of an autocorrelated clock.',
  },
  'ratio-test': {
    title: 'Likelihood-ratio test',
    text: 'Trees are simulated from the simpler, null model, and both models are fitted to each. P is how often the richer model then gains as much as it does on your tree.',
  },
  resolution: {
    title: 'Resolution',
    text: 'Dating leaves marks on the shortest branches, which flexible models then fit. So a model’s rank may rest on how many branches are shorter than the resolution, but not on their exact lengths. By default it is the lower quartile of the internal branch lengths; 0 ranks by the whole likelihood.',
  },
  sampling: {
    title: 'Sampling',
    text: 'Which of the clade’s living species are in the tree. Missing species remove mostly young splits, and so look like a slowdown or like slow speciation unless the model knows of them. Tips chosen to span the deepest splits do so far more than random ones.',
  },
  'standard-error': {
    title: 'Standard error',
    text: 'From the curvature of the likelihood at its maximum. It is missing for an estimate on a bound, and misleads where the likelihood is skewed, so prefer the interval.',
  },
  ultrametric: {
    title: 'Ultrametric',
    text: 'All tips are equally far from the root, as in a dated tree of living species. Birth-death models need this; CorrTest needs lengths in substitutions, which are not.',
  },
  'unresolved-support': {
    title: 'Unresolved support',
    text: 'The part of a model’s log-likelihood lead over constant rates that rests on branch lengths below the resolution. It is subtracted before ranking, so Δ can differ from the difference in the criterion itself.',
  },
  weight: {
    title: 'Weight',
    text: 'The relative support for each row, from the criterion, scaled to sum to 1. It compares only what is in the table, and is not the probability that a model is true.',
  },
};
