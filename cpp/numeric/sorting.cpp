#include "numeric/sorting.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

#include "numeric/constants.hpp"

namespace cladence {

void sortAscending(std::span<double> values) { boost::sort::pdqsort_branchless(values.begin(), values.end()); }

std::vector<int> orderByKey(std::span<const double> keys) {
  struct Entry {
    double key;
    int index;
  };
  std::vector<Entry> entries(keys.size());
  for (int index = 0; index < std::ssize(keys); ++index)
    entries[index] = {std::isnan(keys[index]) ? infinity : keys[index], index};
  boost::sort::pdqsort_branchless(entries.begin(), entries.end(), [](const Entry& left, const Entry& right) {
    return left.key == right.key ? left.index < right.index : left.key < right.key;
  });
  std::vector<int> order(keys.size());
  std::ranges::transform(entries, order.begin(), &Entry::index);
  return order;
}

void sortIndices(std::span<int> indices, const std::function<bool(int, int)>& isLess) {
  // A heap sort is a tenth of the code of std::sort.
  std::ranges::make_heap(indices, std::cref(isLess));
  std::ranges::sort_heap(indices, std::cref(isLess));
}

}  // namespace cladence
