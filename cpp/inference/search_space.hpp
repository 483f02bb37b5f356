#pragma once

#include <vector>

#include "models/search_hints.hpp"
#include "numeric/objective.hpp"

namespace cladence {

/// The value at a coordinate, and exactly the bound at or beyond either end.
double toValue(const SearchRange& range, double coordinate);

/// The free parameters of a model as the axes of a box.
class SearchSpace {
 public:
  SearchSpace(std::vector<SearchRange> ranges, OptionalValues fixed);

  std::size_t size() const { return parameters_.size(); }
  std::size_t getParameterIndex(std::size_t axis) const { return parameters_[axis]; }

  /// Narrowed where a fixed parameter is not to fall below this one.
  const SearchRange& getRange(std::size_t parameter) const { return ranges_[parameter]; }

  Values toValues(const Point& point) const;

  /// The nearest point. Two parameters that share a ridge keep their gap when one of them is fixed.
  Point toPoint(const Values& given) const;

  /// How the values change along a direction.
  Values mapDirection(const Point& point, const Point& direction) const;

  /// The approximate likelihood. It refers to this space, which must outlive it.
  Objective createObjective(Likelihood& likelihood) const;

 private:
  /// Of a parameter's value.
  struct Slopes {
    double byCoordinate;
    double byAnchor;
  };

  /// The values times the means of their `factor`s.
  Values toScaledValues(const Point& point) const;
  Slopes computeSlopes(std::size_t axis, const Point& point, const Values& values) const;

  std::vector<SearchRange> ranges_;
  OptionalValues fixed_;
  std::vector<std::size_t> parameters_;
  Point lower_;
  Point upper_;
};

}  // namespace cladence
