#include "fit/mode.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/spectral.h"

namespace occam {
namespace {

constexpr int kMostSteps = 400;
constexpr int kMostStalledSteps = 12;
constexpr double kLeastGain = 1e-10;  // in log density; a step that gains less is a stall

// For the decrement, the squared length of the Newton step in standard deviations.
constexpr double kAtPeak = 1e-18;
constexpr double kSettled = 1e-11;
constexpr double kNearPeak = 1e-6;
constexpr double kSlowDecrease = 0.1;  // as a ratio to the one before

// For the Hessian along the axes, which is the identity once they are aligned.
constexpr double kLeastCurvature = 1e-8;
constexpr double kSaddleCurvature = -1e-3;
constexpr double kAlignedFactor = 3;  // the most by which aligned axes are rescaled
constexpr double kSaddleStep = 0.1;   // in standard deviations
// An axis that is this many times a coordinate's conditional sd is flat but for rounding error.
constexpr double kMostInflation = 1e10;
constexpr double kLongestAxis = 1e40;
constexpr double kLeastFlatSlope = 1e-2;  // a flat axis with less slope is not followed

// In the free coordinate of a bounded parameter.
constexpr double kLongestStep = 6;
constexpr double kSlidingStep = 0.2;  // steps towards a mode on a bound never shrink below this
constexpr double kAtBound = 25;

class Climb {
 public:
  Climb(const Posterior& posterior, Scale scale, Vector start, const Executor& executor)
      : posterior_(posterior), scale_(scale), executor_(executor), start_(start) {
    mode_.free = std::move(start);
    mode_.log_density = posterior.log_density(mode_.free, scale, gradient_, executor);
    constexpr double kRelativeSd = 1e-2;
    const Vector guess = kRelativeSd * mode_.free.cwiseAbs().cwiseMax(1.0);
    mode_.axes = guess.asDiagonal();
    inverse_ = guess.cwiseInverse().asDiagonal();
    log_determinant_ = guess.array().log().sum();
  }

  Mode run() {
    double previous = kInfinity;
    int stalls = 0;
    for (int iteration = 0; iteration < kMostSteps && mode_.log_density > -kInfinity; ++iteration) {
      if (!realign()) break;
      const bool at_rest = decrement_ < kSettled;
      if (at_rest && (aligned_ || posterior_.bounded_reach(step_) > kSlidingStep)) {
        if (decrement_ < kAtPeak || decrement_ > kSlowDecrease * previous) break;
      }
      const double before = mode_.log_density;
      line_search();
      stalls = mode_.log_density - before > kLeastGain ? 0 : stalls + 1;
      stalled_ = stalls > kMostStalledSteps;
      if (stalled_) break;
      if (posterior_.bounded_reach(mode_.free - start_) > 3 * kAtBound) break;
      previous = decrement_;
    }
    classify();
    return std::move(mode_);
  }

 private:
  // Turns and scales the axes until the Hessian along them is the identity, and plans a step.
  bool realign() {
    Matrix& axes = mode_.axes;
    Matrix hessian = posterior_.information(mode_.free, scale_, gradient_, axes, executor_);
    if (!hessian.allFinite()) return false;
    const Vector scales = hessian.diagonal().cwiseAbs().cwiseMax(kLeastCurvature).cwiseSqrt();
    hessian = scales.cwiseInverse().asDiagonal() * hessian * scales.cwiseInverse().asDiagonal();
    const Spectrum spectrum = symmetric_eigen(hessian, executor_);
    const Vector roots = spectrum.values.cwiseAbs().cwiseMax(kLeastCurvature).cwiseSqrt();
    axes = product(axes * scales.cwiseInverse().asDiagonal(), spectrum.vectors, executor_) *
           roots.cwiseInverse().asDiagonal();
    inverse_ = roots.asDiagonal() *
               cross_product(spectrum.vectors, scales.asDiagonal() * inverse_, executor_);
    log_determinant_ -= scales.array().log().sum() + roots.array().log().sum();
    mode_.conditional_sds = inverse_.colwise().norm().cwiseInverse();

    Vector whitened = axes.transpose() * gradient_;
    flat_.assign(axes.cols(), false);
    for (Index k = 0; k < axes.cols(); ++k) {
      const auto magnitudes = axes.col(k).cwiseAbs();
      const double excess =
          std::max(magnitudes.cwiseQuotient(mode_.conditional_sds).maxCoeff() / kMostInflation,
                   magnitudes.maxCoeff() / kLongestAxis);
      if (excess > 1) {
        flat_[k] = true;
        axes.col(k) /= excess;
        inverse_.row(k) *= excess;
        log_determinant_ -= std::log(excess);
        whitened[k] = std::abs(whitened[k]) > kLeastFlatSlope * excess ? whitened[k] / excess : 0;
      } else if (spectrum.values[k] < kSaddleCurvature && std::abs(whitened[k]) < kSaddleStep) {
        whitened[k] = std::copysign(kSaddleStep, whitened[k]);
      }
    }
    aligned_ = std::max(scales.maxCoeff(), 1 / std::min(scales.minCoeff(), roots.minCoeff())) <
               kAlignedFactor;
    decrement_ = whitened.squaredNorm();
    step_ = axes * whitened;
    return true;
  }

  // Halves the step until it climbs, or doubles it while that climbs further.
  void line_search() {
    constexpr double kRounding = 1e-12;  // relative, of the log density
    constexpr double kMostLength = 1e6;
    constexpr int kHalvings = 10;  // after which the step shrinks faster
    constexpr int kMostBacktracks = 60;
    const Vector from = mode_.free;
    const double bounded_step = posterior_.bounded_reach(step_);
    double length = std::min(1.0, kLongestStep / bounded_step);
    const double slack = decrement_ < kNearPeak ? kRounding * (1 + std::abs(mode_.log_density)) : 0;
    if (try_point(from + length * step_, slack)) {
      while (decrement_ > 1 && 2 * length * bounded_step < kLongestStep && length < kMostLength &&
             try_point(from + 2 * length * step_, 0)) {
        length *= 2;
      }
      return;
    }
    for (int backtrack = 0; backtrack < kMostBacktracks && decrement_ > kSettled; ++backtrack) {
      length /= backtrack < kHalvings ? 2 : 8;
      if (try_point(from + length * step_, 0)) return;
    }
  }

  bool try_point(Vector point, double slack) {
    Vector gradient;
    const double value = posterior_.log_density(point, scale_, gradient, executor_);
    if (!(value + slack > mode_.log_density)) return false;
    mode_.free = std::move(point);
    mode_.log_density = value;
    gradient_ = std::move(gradient);
    return true;
  }

  // Whether the density falls on both sides as the Hessian says it should.
  bool is_quadratic(Index k) const {
    constexpr double kProbe = 0.03;  // in standard deviations
    constexpr double kLongestBoundedProbe = 0.1;
    constexpr double kRelativeTolerance = 0.5;
    const auto axis = mode_.axes.col(k);
    const double distance = std::min(kProbe, kLongestBoundedProbe / posterior_.bounded_reach(axis));
    Vector gradient;
    double fall = 2 * mode_.log_density;
    for (const double side : {-distance, distance}) {
      fall -= posterior_.log_density(mode_.free + side * axis, scale_, gradient, executor_);
    }
    const double rounding = 1e-13 * (1e3 + std::abs(mode_.log_density));
    return std::abs(fall - distance * distance) <
           kRelativeTolerance * distance * distance + rounding;
  }

  void classify() {
    if (step_.size() == 0) return;
    mode_.log_mass = mode_.log_density + log_determinant_;
    const bool converged = decrement_ < kNearPeak;
    for (Index j = 0; j < posterior_.size(); ++j) {
      const ParameterPrior& bounds = posterior_.prior()[j];
      const bool two_sided = bounds.lower > -kInfinity && bounds.upper < kInfinity;
      const double outward = two_sided ? std::copysign(1.0, mode_.free[j]) : -1;
      const bool sliding = converged && outward * step_[j] > kSlidingStep;
      const bool arrived = outward * (mode_.free[j] - start_[j]) > kAtBound;
      if (bounds.is_bounded() && (sliding || arrived)) mode_.involved.push_back(j);
    }
    if (!mode_.involved.empty()) {
      mode_.status = ModeStatus::boundary;
      return;
    }
    if (!converged && !stalled_) return;

    constexpr double kSingularShare = 0.99;  // of a parameter's variance
    Vector doubtful = Vector::Zero(posterior_.size());
    for (Index k = 0; k < posterior_.size(); ++k) {
      if (flat_[k] || !is_quadratic(k)) doubtful += mode_.axes.col(k).cwiseAbs2();
    }
    mode_.status = doubtful.any() ? ModeStatus::singular : ModeStatus::found;
    for (Index j = 0; j < posterior_.size(); ++j) {
      if (doubtful[j] > kSingularShare * mode_.axes.row(j).squaredNorm())
        mode_.involved.push_back(j);
    }
    // A kink, as in abs(x - b), spoils the check without making any parameter vague.
    if (mode_.involved.empty()) mode_.status = converged ? ModeStatus::found : ModeStatus::failed;
  }

  const Posterior& posterior_;
  Scale scale_;
  const Executor& executor_;
  Vector start_;
  Mode mode_;
  Vector gradient_;
  Matrix inverse_;          // of the axes
  double log_determinant_;  // of the axes
  Vector step_;
  double decrement_ = kInfinity;
  bool aligned_ = false;
  bool stalled_ = false;
  std::vector<bool> flat_;
};

}  // namespace

Mode find_mode(const Posterior& posterior, Scale scale, Vector start, const Executor& executor) {
  return Climb(posterior, scale, std::move(start), executor).run();
}

Matrix mode_covariance(const Posterior& posterior, const Mode& mode, const Executor& executor) {
  if (mode.conditional_sds.size() == 0) return {};
  return outer_square(posterior.slopes(mode.free).asDiagonal() * mode.axes, executor);
}

Indices unbounded_parameters(const Posterior& posterior, const Mode& mode,
                             const Executor& executor) {
  constexpr double kDistance = 1e6;         // in standard deviations
  constexpr double kBoundedDistance = 100;  // in a free coordinate
  constexpr double kEnoughFall = 20;
  Indices unbounded;
  for (Index j = 0; j < posterior.size(); ++j) {
    if (posterior.prior()[j].is_proper()) continue;
    bool flat = std::find(mode.involved.begin(), mode.involved.end(), j) != mode.involved.end();
    // Moves the parameter alone, and then with the others following it.
    const Vector alone = mode.conditional_sds[j] * Vector::Unit(posterior.size(), j);
    const Vector together = mode.axes * mode.axes.row(j).normalized().transpose();
    for (const Vector& direction : {alone, together, Vector(-alone), Vector(-together)}) {
      const double distance =
          std::min(kDistance, kBoundedDistance / posterior.bounded_reach(direction));
      Vector gradient;
      const double far =
          posterior.log_density(mode.free + distance * direction, Scale::free, gradient, executor);
      flat = flat || far > mode.log_density - kEnoughFall;
    }
    if (flat) unbounded.push_back(j);
  }
  return unbounded;
}

}  // namespace occam
