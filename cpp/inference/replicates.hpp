#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "numeric/random.hpp"
#include "support/error.hpp"

namespace cladence {

struct FailedReplicate {
  int replicate;
  std::string code;
  std::string message;
};

template <class Result>
struct ReplicateBatch {
  std::vector<Result> results;
  std::vector<FailedReplicate> failures;
};

/// Calls `run(replicate, random)` for each replicate, with its own random stream, and reports those that fail.
template <class Run>
auto runReplicates(const Replicates& replicates, Run run) {
  ReplicateBatch<std::invoke_result_t<Run, int, Random&>> batch;
  for (int replicate = replicates.first; replicate < replicates.first + replicates.count; ++replicate) {
    Random random(replicates.seed, replicate);
    try {
      batch.results.push_back(run(replicate, random));
    } catch (const Error& error) {
      batch.failures.push_back({replicate, error.code, error.message});
    }
  }
  return batch;
}

}  // namespace cladence
