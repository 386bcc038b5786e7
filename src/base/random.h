// Random streams that are the same on every platform. Each task has its own, so that results do
// not depend on the number of threads.
#pragma once

#include <array>
#include <cstdint>

#include "base/types.h"

namespace occam {

struct Seed {
  std::uint64_t value;

  // An unrelated seed for each index.
  Seed child(Index index) const;
};

// The xoshiro256++ generator of Blackman and Vigna. It is several times faster than the standard
// library's engines, to start as well as to run.
class Random {
 public:
  using result_type = std::uint64_t;

  explicit Random(Seed seed);

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() {
    const result_type result = rotate(state_[0] + state_[3], 23) + state_[0];
    const result_type shifted = state_[1] << 17;
    state_[2] ^= state_[0];
    state_[3] ^= state_[1];
    state_[1] ^= state_[2];
    state_[0] ^= state_[3];
    state_[2] ^= shifted;
    state_[3] = rotate(state_[3], 45);
    return result;
  }

  // Never 0 or 1.
  double uniform() { return (static_cast<double>((*this)() >> 12) + 0.5) * 0x1p-52; }
  void fill_normal(double* out, Index count);
  Vector normals(Index count);
  double chi_squared(double df);
  // An index, with chances in proportion to `weights`, whose sum is `total`.
  Index pick(ConstVectorRef weights, double total = 1);

 private:
  static result_type rotate(result_type x, int bits) { return (x << bits) | (x >> (64 - bits)); }

  std::array<result_type, 4> state_{};
};

// The first index at which the running sum of `weights` reaches `share`.
Index pick_by_share(ConstVectorRef weights, double share);

}  // namespace occam
