#include "numeric/random.hpp"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

namespace cladence {

double Random::uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
double Random::exponential() { return boost::random::exponential_distribution<double>()(engine_); }
double Random::normal() { return boost::random::normal_distribution<double>()(engine_); }

}  // namespace cladence
