#pragma once

#include <functional>

#include "base/types.h"

namespace occam {

struct Interval {
  double lower;
  double upper;
};

// Where an increasing function crosses 0, or else the nearer of the `bounds`. The search starts
// from a `guess` that is about a `step` out.
double find_root(const std::function<double(double)>& f, double guess, double step,
                 Interval bounds = {-kInfinity, kInfinity});

}  // namespace occam
