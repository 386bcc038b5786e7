#include "fit/quasi_newton.h"

#include <cmath>

namespace occam {

std::optional<Vector> minimise(const std::function<double(const Vector&)>& deviance, Vector start,
                               const QuasiNewtonSettings& settings, const Executor& executor) {
  constexpr int kMostSteps = 500;
  constexpr int kMostHalvings = 30;
  constexpr double kLeastSecondDifference = 1e-8;
  Vector& at = start;
  const Index size = at.size();
  double value = deviance(at);
  Vector gradient(size);
  Vector curvatures(size);
  const auto differentiate = [&] {
    executor.run(size, settings.work * static_cast<double>(size), [&](Index k) {
      const double width = settings.relative_step * std::hypot(at[k], settings.sizes[k]);
      const double above = deviance(at + width * Vector::Unit(size, k));
      const double below = deviance(at - width * Vector::Unit(size, k));
      gradient[k] = (above - below) / (2 * width);
      curvatures[k] =
          (std::abs(above + below - 2 * value) + kLeastSecondDifference) / (width * width);
    });
  };
  differentiate();
  Matrix inverse = curvatures.cwiseInverse().asDiagonal();
  double fall = kInfinity;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    Vector step = -inverse * gradient;
    fall = -gradient.dot(step);
    if (!(fall > settings.converged_fall)) break;
    double next = deviance(at + step);
    for (int halvings = 0; halvings < kMostHalvings && !(next < value); ++halvings) {
      step /= 2;
      next = deviance(at + step);
    }
    if (!(next < value)) break;
    at += step;
    value = next;
    Vector change = -gradient;
    differentiate();
    change += gradient;
    if (const double along = step.dot(change); along > 0) {
      const Vector moved = inverse * change / along;
      const Vector rest = step * (0.5 * (1 + change.dot(moved)) / along) - moved;
      inverse += rest * step.transpose() + step * rest.transpose();
    } else {
      inverse *= 2;  // the deviance is concave here, so longer steps are safe to try
    }
  }
  if (!std::isfinite(value) || !(fall < settings.tolerable_fall)) return {};
  return at;
}

}  // namespace occam
