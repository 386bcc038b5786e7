// For integrals over the line, of functions that resemble the standard normal density. The weights
// carry that density's constant.
#pragma once

#include "base/types.h"

namespace occam {

struct NormalRule {
  explicit NormalRule(Index size);

  // Of the product rule in some dimensions. Sets a `node`, and returns its log weight.
  Index points(Index dimensions) const;
  double point(Index number, Vector& node) const;

  Vector nodes;
  Vector log_weights;
};

}  // namespace occam
