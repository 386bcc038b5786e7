// Minimises a deviance of a few parameters by BFGS, on central differences.
#pragma once

#include <functional>
#include <optional>

#include "base/executor.h"
#include "base/types.h"

namespace occam {

struct QuasiNewtonSettings {
  Vector sizes;           // typical of the parameters
  double relative_step;   // of the differences
  double converged_fall;  // the search stops when a step promises less
  double tolerable_fall;  // it may also stall, with less than this promised
  double work;            // of one evaluation; 0 if threads may not share them
};

std::optional<Vector> minimise(const std::function<double(const Vector&)>& deviance, Vector start,
                               const QuasiNewtonSettings& settings, const Executor& executor);

}  // namespace occam
