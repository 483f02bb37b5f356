#pragma once

namespace cladence {

/// Two doubles in one SIMD register, with element-wise operators.
using DoublePair = double __attribute__((vector_size(2 * sizeof(double))));

inline double sumElements(double value) { return value; }
inline double sumElements(DoublePair pair) { return pair[0] + pair[1]; }

/// Element-wise. Like std::max, it returns `left` where either is NaN.
inline DoublePair selectMaximum(DoublePair left, DoublePair right) { return left < right ? right : left; }

}  // namespace cladence
