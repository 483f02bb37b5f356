#include "tree/support_labels.hpp"

#include <algorithm>
#include <array>

namespace cladence {
namespace {

bool isSupportField(std::string_view field) {
  constexpr std::array<std::string_view, 6> missingValues{"NA", "NaN", "nan", "na", "?", ""};
  if (std::ranges::contains(missingValues, field) || field.contains('=')) return true;
  return field.find_first_not_of("0123456789.eE+-%* ") == std::string_view::npos && field[0] != 'e' && field[0] != 'E';
}

}  // namespace

std::string_view extractSupport(std::string_view label) {
  if (label.starts_with('[')) return label;
  // The result is the first run of support fields.
  std::size_t begin = 0;
  std::size_t end = 0;
  for (std::size_t fieldBegin = 0; fieldBegin < label.size();) {
    const std::size_t fieldEnd = std::min(label.find_first_of("/|:", fieldBegin), label.size());
    if (isSupportField(label.substr(fieldBegin, fieldEnd - fieldBegin))) {
      end = fieldEnd;
    } else if (end > begin) {
      break;
    } else {
      begin = end = std::min(fieldEnd + 1, label.size());
    }
    fieldBegin = fieldEnd + 1;
  }
  return label.substr(begin, end - begin);
}

}  // namespace cladence
