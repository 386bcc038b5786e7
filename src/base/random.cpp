#include "base/random.h"

#include <boost/random/chi_squared_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

namespace occam {

// The mixing function of SplitMix64.
Seed Seed::child(Index index) const {
  std::uint64_t x = value + 0x9e3779b97f4a7c15 * static_cast<std::uint64_t>(index + 1);
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return {x ^ (x >> 31)};
}

Random::Random(Seed seed) {
  for (Index k = 0; k < length(state_); ++k) state_[k] = seed.child(-2 - k).value;
}

void Random::fill_normal(double* out, Index count) {
  boost::random::normal_distribution<double> normal;
  for (Index i = 0; i < count; ++i) out[i] = normal(*this);
}

Vector Random::normals(Index count) {
  Vector values(count);
  fill_normal(values.data(), count);
  return values;
}

double Random::chi_squared(double df) {
  return boost::random::chi_squared_distribution<double>(df)(*this);
}

Index Random::pick(ConstVectorRef weights, double total) {
  return pick_by_share(weights, total * uniform());
}

Index pick_by_share(ConstVectorRef weights, double share) {
  Index k = 0;
  for (; k + 1 < weights.size() && share > weights[k]; ++k) share -= weights[k];
  return k;
}

}  // namespace occam
