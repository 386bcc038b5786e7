// A log density with its gradient, which is all that a Hamiltonian sampler needs of a model.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "base/types.h"

namespace occam {

// Sets `gradient`, and returns the log density, which is minus infinity where either is not finite.
using Target = std::function<double(const Vector& position, Vector& gradient)>;

// The negative Hessian times a direction, by central differences of the gradient.
class DirectionalCurvature {
 public:
  // `reach` is the longest multiple of the direction that may be added to a position.
  DirectionalCurvature(Vector direction, double first_step, double reach)
      : direction_(std::move(direction)), step_(std::min(first_step, reach)), reach_(reach) {}

  // Also seeks a step of about a tenth of a standard deviation. Zeros if none can be taken.
  Vector calibrate(const Target& target, const Vector& position);
  Vector at(const Target& target, const Vector& position) const;

 private:
  std::optional<Vector> difference(const Target& target, const Vector& position) const;

  Vector direction_;
  double step_;
  double reach_;
};

}  // namespace occam
