#pragma once

#include <emscripten/val.h>

#include <boost/pfr/core.hpp>
#include <boost/pfr/core_name.hpp>
#include <cstddef>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "bindings/tree_record.hpp"
#include "numeric/series.hpp"

// Conversion between C++ and JavaScript values, by type. TypeScript has already validated the input.
//   aggregate      an object with the same field names; an absent key keeps the field's default
//   vector, map    an array, an object; Named too is an object
//   optional       the value or null
//   variant        the first alternative that accepts the value
//   Tree           its record
//   Bytes, Series  a Uint8Array, a Float64Array
namespace cladence {

struct Bytes {
  std::string content;
};

template <class T, template <class...> class Template>
inline constexpr bool isInstance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool isInstance<Template<Arguments...>, Template> = true;

template <class T>
concept Primitive = std::is_arithmetic_v<T> || std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>;

/// A map or `Named`.
template <class T>
concept KeyedRange = requires(T range) { range.begin()->second; };

std::vector<emscripten::val> createKeys(std::span<const std::string_view> names);
std::vector<std::string> listDefinedKeys(const emscripten::val& object);
std::size_t getLength(const emscripten::val& array);

template <class Aggregate>
inline constexpr auto fieldNames = boost::pfr::names_as_array<Aggregate>();

/// Returns the field names of `Aggregate` as JavaScript strings. They are cached, since creating one costs more than
/// a property access.
template <class Aggregate>
const std::vector<emscripten::val>& getFieldKeys() {
  static const auto keys = createKeys(fieldNames<Aggregate>);
  return keys;
}

template <class T>
emscripten::val toJs(const T& value);
template <class T>
void fromJs(const emscripten::val& value, T& target);

// Not inlined, so that the clean-up code of the temporary `val` is emitted once per member type, not once per field.
template <class T>
[[gnu::noinline]] void writeProperty(emscripten::val& object, const emscripten::val& key, const T& value) {
  object.set(key, toJs(value));
}

template <class T>
[[gnu::noinline]] void readProperty(const emscripten::val& object, const emscripten::val& key, T& target) {
  fromJs(object[key], target);
}

template <class T>
emscripten::val toJs(const T& value) {
  using emscripten::val;
  if constexpr (std::is_same_v<T, std::string_view>) {
    return val(std::string(value));
  } else if constexpr (Primitive<T>) {
    return val(value);
  } else if constexpr (std::is_same_v<T, Tree>) {
    return toRecord(value);
  } else if constexpr (std::is_same_v<T, Bytes>) {
    return toByteArray(value.content);
  } else if constexpr (std::is_same_v<T, Series>) {
    return val(emscripten::typed_memory_view(value.size(), value.data())).template call<val>("slice");
  } else if constexpr (isInstance<T, std::optional>) {
    return value ? toJs(*value) : val::null();
  } else if constexpr (isInstance<T, std::variant>) {
    return std::visit([](const auto& alternative) { return toJs(alternative); }, value);
  } else if constexpr (KeyedRange<T>) {
    val object = val::object();
    for (const auto& [key, item] : value) writeProperty(object, val(key), item);
    return object;
  } else if constexpr (std::ranges::range<T>) {
    val array = val::array();
    for (std::size_t index = 0; index < value.size(); ++index) array.set(index, toJs(value[index]));
    return array;
  } else {
    val object = val::object();
    const val* key = getFieldKeys<T>().data();
    boost::pfr::for_each_field(value, [&](const auto& field) { writeProperty(object, *key++, field); });
    return object;
  }
}

/// Whether `value` has the JavaScript type that the variant alternative `T` is read from.
template <class T>
bool acceptsValue(const emscripten::val& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value.isTrue() || value.isFalse();
  } else if constexpr (std::is_arithmetic_v<T>) {
    return value.isNumber();
  } else if constexpr (std::is_same_v<T, std::string>) {
    return value.isString();
  } else if constexpr (isInstance<T, std::vector>) {
    return value.isArray();
  } else if constexpr (isInstance<T, std::optional>) {
    return acceptsValue<typename T::value_type>(value);
  } else {
    return true;
  }
}

template <class T>
void fromJs(const emscripten::val& value, T& target) {
  using emscripten::val;
  if (value.isUndefined() || value.isNull()) return;
  if constexpr (Primitive<T>) {
    target = value.as<T>();
  } else if constexpr (std::is_same_v<T, Tree>) {
    target = fromRecord(value);
  } else if constexpr (std::is_same_v<T, Bytes>) {
    target.content = fromByteArray(value);
  } else if constexpr (std::is_base_of_v<std::vector<double>, T>) {
    target = T(emscripten::convertJSArrayToNumberVector<double>(value));
  } else if constexpr (isInstance<T, std::optional>) {
    fromJs(value, target.emplace(typename T::value_type{}));
  } else if constexpr (isInstance<T, std::variant>) {
    [&]<class... Types>(std::variant<Types...>& variant) {
      (void)((acceptsValue<Types>(value) && (fromJs(value, variant.template emplace<Types>()), true)) || ...);
    }(target);
  } else if constexpr (isInstance<T, std::map>) {
    for (const auto& key : listDefinedKeys(value)) readProperty(value, val(key), target[key]);
  } else if constexpr (isInstance<T, std::vector>) {
    target = T(getLength(value));
    for (std::size_t index = 0; index < target.size(); ++index) fromJs(value[index], target[index]);
  } else {
    const val* key = getFieldKeys<T>().data();
    boost::pfr::for_each_field(target, [&](auto& field) { readProperty(value, *key++, field); });
  }
}

}  // namespace cladence
