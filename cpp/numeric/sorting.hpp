#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

// Each instantiation of a sorting algorithm adds about 2 KB to the download, so the core shares these few.
namespace cladence {

void sortAscending(std::span<double> values);

/// Returns the indices of `keys` by increasing key, and tied keys by increasing index. NaN counts as infinity.
std::vector<int> orderByKey(std::span<const double> keys);

void sortIndices(std::span<int> indices, const std::function<bool(int, int)>& isLess);

/// Returns how many of the increasing `values` are below `bound`. Unlike std::lower_bound, it has no branch to
/// mispredict.
inline std::size_t countBelow(std::span<const double> values, double bound) {
  if (values.empty()) return 0;
  std::size_t first = 0;
  for (std::size_t size = values.size(); size > 1; size -= size / 2)
    first += size / 2 * static_cast<std::size_t>(values[first + size / 2 - 1] < bound);
  return first + static_cast<std::size_t>(values[first] < bound);
}

/// Sorts `items` by an increasing numeric key. Tied items keep their order.
template <class Item, class GetKey>
void sortByKey(std::vector<Item>& items, GetKey getKey) {
  std::vector<double> keys(items.size());
  for (std::size_t index = 0; index < items.size(); ++index) keys[index] = std::invoke(getKey, items[index]);
  std::vector<Item> sorted(items.size());
  for (std::size_t rank = 0; const int index : orderByKey(keys)) sorted[rank++] = std::move(items[index]);
  items = std::move(sorted);
}

/// Sorts `indices` by an increasing key of any ordered type.
template <class GetKey>
void sortIndicesByKey(std::span<int> indices, GetKey getKey) {
  sortIndices(indices, [&](int left, int right) { return getKey(left) < getKey(right); });
}

}  // namespace cladence
