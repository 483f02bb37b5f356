#pragma once

#include <Eigen/Core>

namespace cladence {

/// The factorization U'U of a positive definite matrix. Unlike Eigen's, it has no overhead at three rows, it is a
/// tenth of the code, and it continues past a pivot that rounding has made negative.
class Cholesky {
 public:
  /// Reads the upper triangle of `matrix`.
  explicit Cholesky(Eigen::MatrixXd matrix = {});

  const Eigen::MatrixXd& upper() const { return upper_; }
  bool isPositiveDefinite() const { return isPositiveDefinite_; }
  Eigen::VectorXd solve(Eigen::VectorXd rightSide) const;

 private:
  Eigen::MatrixXd upper_;
  bool isPositiveDefinite_ = true;
};

}  // namespace cladence
