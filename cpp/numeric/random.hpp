#pragma once

#include <boost/random/splitmix64.hpp>
#include <boost/random/xoshiro.hpp>
#include <cstdint>

namespace cladence {

/// The replicates `first` to `first + count - 1` of a seeded batch.
struct Replicates {
  double seed = 0;
  int first = 0;
  int count = 1;
};

/// The stream of one replicate. It depends on the seed and the replicate's number alone, so a batch gives the same
/// bits however it is shared among workers.
class Random {
 public:
  Random(double seed, std::uint64_t replicate) : engine_(mix(mix(static_cast<std::uint64_t>(seed)) + replicate)) {}

  /// In (0, 1), so that its logarithm is finite.
  double uniform();
  double exponential();
  double normal();
  /// One of 0 to `bound` - 1.
  int below(int bound) { return static_cast<int>(uniform() * bound); }

  /// For Boost's other distributions.
  boost::random::xoshiro256pp& engine() { return engine_; }

 private:
  static std::uint64_t mix(std::uint64_t value) { return boost::random::splitmix64(value)(); }

  boost::random::xoshiro256pp engine_;
};

}  // namespace cladence
