#include "fit/target.h"

#include <cmath>

namespace occam {

std::optional<Vector> DirectionalCurvature::difference(const Target& target,
                                                       const Vector& position) const {
  Vector above;
  Vector below;
  const double sum =
      target(position + step_ * direction_, above) + target(position - step_ * direction_, below);
  if (!std::isfinite(sum)) return std::nullopt;
  return (below - above) / (2 * step_);
}

Vector DirectionalCurvature::at(const Target& target, const Vector& position) const {
  return difference(target, position).value_or(Vector::Zero(position.size()));
}

Vector DirectionalCurvature::calibrate(const Target& target, const Vector& position) {
  constexpr int kMostTries = 8;
  constexpr double kMostGrowth = 1000;
  Vector last = Vector::Zero(position.size());
  double most = reach_;
  for (int attempt = 0; attempt < kMostTries; ++attempt) {
    const std::optional<Vector> change = difference(target, position);
    if (!change) {
      most = step_ /= 100;
      continue;
    }
    last = *change;
    const double sd = 1 / std::sqrt(std::abs(direction_.dot(last)));
    const double wanted = std::min({sd / 10, kMostGrowth * step_, most});
    if (wanted > step_ / 3 && wanted < 30 * step_) break;
    step_ = wanted;
  }
  return last;
}

}  // namespace occam
