#pragma once

namespace cladence {

double computeNormalCdf(double score);
double computeNormalQuantile(double probability);

/// Of the gamma distribution with scale 1.
double computeGammaCdf(double shape, double value);
double computeGammaQuantile(double shape, double probability);

/// How far the log-likelihood falls at the ends of a profile interval: half the chi-squared quantile.
double computeLikelihoodDrop(double level);

}  // namespace cladence
