#pragma once

#include <array>
#include <boost/pfr/core.hpp>
#include <boost/pfr/core_name.hpp>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

#include "bindings/convert.hpp"

// The field names of a request or result type as constant data, which tests/contract compares with the TypeScript
// types.
namespace cladence {

struct Schema {
  enum class Kind : int { scalar, array, map, variant, aggregate };

  Kind kind = Kind::scalar;
  /// The item type, the alternatives or the field types.
  std::span<const Schema* const> children;
  /// The field names of an aggregate, one for each child.
  const std::string_view* names = nullptr;
};

inline constexpr Schema scalarSchema;

template <class T>
consteval const Schema* getSchema();

template <class... Types>
inline constexpr std::array<const Schema*, sizeof...(Types)> childSchemas{getSchema<Types>()...};

template <Schema::Kind kind, const std::string_view* names, class... Types>
inline constexpr Schema compositeSchema{kind, childSchemas<Types...>, names};

template <class T>
consteval const Schema* getSchema() {
  using enum Schema::Kind;
  if constexpr (Primitive<T> || std::is_same_v<T, Tree> || std::is_same_v<T, Bytes> || std::is_same_v<T, Series>) {
    return &scalarSchema;
  } else if constexpr (isInstance<T, std::optional>) {
    return getSchema<typename T::value_type>();
  } else if constexpr (isInstance<T, std::variant>) {
    return []<class... Types>(std::variant<Types...>*) {
      return &compositeSchema<variant, nullptr, Types...>;
    }(static_cast<T*>(nullptr));
  } else if constexpr (KeyedRange<T>) {
    return &compositeSchema<map, nullptr, typename T::value_type::second_type>;
  } else if constexpr (std::ranges::range<T>) {
    return &compositeSchema<array, nullptr, typename T::value_type>;
  } else {
    return []<std::size_t... indices>(std::index_sequence<indices...>) {
      return &compositeSchema<aggregate, fieldNames<T>.data(), boost::pfr::tuple_element_t<indices, T>...>;
    }(std::make_index_sequence<boost::pfr::tuple_size_v<T>>());
  }
}

/// Adds a call to the result of the module's function `describeCalls`.
void registerSchemas(const char* callName, const Schema* request, const Schema* result);

}  // namespace cladence
