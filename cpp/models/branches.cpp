#include "models/branches.hpp"

#include <algorithm>

#include "numeric/constants.hpp"
#include "support/error.hpp"

namespace cladence {

Branches compressBranches(std::span<const double> pendantLengths, std::vector<double> internalLengths) {
  Branches branches{.instant = static_cast<double>(std::erase(internalLengths, 0.0)), .shortest = infinity};
  for (const auto lengths : {pendantLengths, std::span<const double>(internalLengths)}) {
    for (const double length : lengths) {
      branches.longest = std::max(branches.longest, length);
      branches.total += length;
    }
  }
  if (branches.total == 0) {
    fail(code::unsuitableTree, "Every branch has length 0. Export the tree again with its lengths.");
  }
  for (const double length : internalLengths.empty() ? pendantLengths : internalLengths) {
    if (length > 0) branches.shortest = std::min(branches.shortest, length);
  }
  branches.splits = std::ssize(internalLengths) + branches.instant;
  branches.count = std::ssize(pendantLengths) + branches.splits;
  const auto compressLengths = [&](std::span<const double> lengths) {
    Compressor compressor(finestLevel, Compressor::Sparse::kept);
    for (const double length : lengths) compressor.add(length / branches.longest);
    return compressor.terms(branches.longest);
  };
  branches.pendant = compressLengths(pendantLengths);
  branches.internal = compressLengths(internalLengths);
  return branches;
}

}  // namespace cladence
