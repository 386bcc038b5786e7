// Swaps and changes of sign that leave a likelihood as it is, such as that of the two terms of
// a exp(-k t) + b exp(-m t). Each gives every peak a mirror image, which may be far from any start.
#pragma once

#include <vector>

#include "base/executor.h"
#include "model/likelihood.h"

namespace occam {

struct Symmetry {
  Indices destinations;  // of each parameter's value
  Vector signs;

  Vector apply(const Vector& theta) const;
};

// Those that hold at `theta`, which is on the parameters' own scale. Others are their compositions.
std::vector<Symmetry> find_symmetries(const Likelihood& likelihood, const Vector& theta,
                                      const Executor& executor);

}  // namespace occam
