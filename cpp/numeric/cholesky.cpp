#include "numeric/cholesky.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cladence {

Cholesky::Cholesky(Eigen::MatrixXd matrix) : upper_(std::move(matrix)) {
  for (int column = 0; column < upper_.cols(); ++column) {
    auto entries = upper_.col(column);
    for (int row = 0; row < column; ++row) {
      entries[row] = (entries[row] - upper_.col(row).head(row).dot(entries.head(row))) / upper_(row, row);
    }
    const double pivot = entries[column] - entries.head(column).squaredNorm();
    isPositiveDefinite_ = isPositiveDefinite_ && pivot > 0;
    entries[column] = std::sqrt(std::max(pivot, 1e-15 * entries[column]));
    entries.tail(upper_.rows() - column - 1).setZero();
  }
}

Eigen::VectorXd Cholesky::solve(Eigen::VectorXd rightSide) const {
  for (int row = 0; row < rightSide.size(); ++row) {
    rightSide[row] = (rightSide[row] - upper_.col(row).head(row).dot(rightSide.head(row))) / upper_(row, row);
  }
  for (auto row = rightSide.size(); row-- > 0;) {
    const double solved = rightSide[row] /= upper_(row, row);
    rightSide.head(row) -= upper_.col(row).head(row) * solved;
  }
  return rightSide;
}

}  // namespace cladence
