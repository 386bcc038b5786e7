// The ratio of two densities' normalising constants, by the optimal bridge of Meng and Wong (1996).
#pragma once

#include "base/types.h"

namespace occam {

struct Bridge {
  double log_ratio;  // first / second
  // The estimate's error is that of the sum of these two means, which have a value for each draw.
  // They are NaN if the densities overlap too little to tell.
  Vector first_influence;
  Vector second_influence;

  // For samples whose chains have these lengths.
  double error(const Indices& chain_lengths) const;
};

// The rows of the first and second halves of some chains. A bridge that is shaped by one half takes
// its draws from the other.
struct ChainHalves {
  explicit ChainHalves(const Indices& chain_lengths);

  Indices early;
  Indices late;
  Indices late_lengths;
};

// The arguments are log(first / second) at equally many draws from each.
Bridge bridge(const Vector& at_first, const Vector& at_second);

}  // namespace occam
