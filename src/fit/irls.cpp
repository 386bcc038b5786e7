#include "fit/irls.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "fit/separation.h"
#include "linalg/triangle.h"
#include "model/curvature.h"

namespace occam {
namespace {

constexpr int kMostIterations = 500;
constexpr int kMostHalvings = 60;
constexpr int kMostStalls = 4;
constexpr int kMostCollisions = 30;  // with the end of the mean's range

// Thresholds for the decrement, which is the squared length of the next step in standard errors.
constexpr double kConverged = 1e-20;
constexpr double kFlat = 1e-9;        // progress may now end in rounding error, or in separation
constexpr double kAcceptable = 1e-6;  // where no step can lower the loss
// For the ratio of a decrement to the one before.
constexpr double kFast = 1e-2;
constexpr double kStalled = 0.8;
// As shares of the loss.
constexpr double kFarDecrement = 1e-4;
constexpr double kLossRounding = 1e-11;

class Newton {
 public:
  Newton(const LinearModel& model, const Executor& executor) : model_(model), executor_(executor) {}

  Optimum run(Vector start, Matrix triangle) {
    triangle_ = std::move(triangle);
    if (!try_point(std::move(start), triangle_.size() == 0, kInfinity)) return finish();
    std::optional<FitStatus> status;
    for (; !status && iterations_ < kMostIterations; ++iterations_) status = iterate();
    return finish(status.value_or(at_rest()));
  }

 private:
  static constexpr FitStatus kFailed = FitStatus::failed;

  std::optional<FitStatus> iterate() {
    const double previous = decrement_;
    plan_step();
    if (decrement_ <= kConverged * scale()) return at_rest();
    if (collisions_ == kMostCollisions) return kFailed;
    const bool slow = !(decrement_ < kFast * previous);
    if (slow && !fresh_) refresh();
    if (slow && decrement_ < kFlat * scale()) {
      if (separates(model_, coefficients_, step_, executor_)) return FitStatus::separated;
      if (decrement_ > kStalled * previous && ++stalls_ == kMostStalls) return at_rest();
    }
    // Far from the maximum the next point will need its own curvature, so one pass gets both.
    const bool far = fresh_ && (slow || decrement_ > kFarDecrement * (loss_ + scale()));
    if (take_step(far)) return std::nullopt;
    if (fresh_) return at_rest();
    refresh();
    return std::nullopt;
  }

  void plan_step() {
    const Vector whitened = solve_upper_transposed(triangle_, gradient_);
    decrement_ = whitened.squaredNorm();
    step_ = solve_upper(triangle_, whitened);
  }

  void refresh() {
    try_point(coefficients_, true, kInfinity);
    plan_step();
  }

  bool take_step(bool with_curvature) {
    // Near the maximum a step gains less than the rounding error of the loss.
    const double ceiling = loss_ + kLossRounding * std::abs(loss_) + kFlat * scale();
    if (try_point(coefficients_ + step_, with_curvature, ceiling)) return true;
    if (out_of_range_) ++collisions_;
    double fraction = 0.5;
    for (int halving = 0; halving < kMostHalvings; ++halving, fraction /= 2) {
      if (try_point(coefficients_ + fraction * step_, false, ceiling)) return true;
    }
    return false;
  }

  // Moves to `point` if its loss is at most `ceiling`.
  bool try_point(Vector point, bool with_curvature, double ceiling) {
    std::optional<Information> kind;
    if (with_curvature) kind = Information::observed;
    Expansion there = expand(model_, point, kind, executor_);
    out_of_range_ = std::isnan(there.loss);
    if (!std::isfinite(there.loss) || there.loss > ceiling) return false;
    coefficients_ = std::move(point);
    loss_ = there.loss;
    gradient_ = std::move(there.gradient);
    if (with_curvature) triangle_ = std::move(there.triangle);
    fresh_ = with_curvature;
    return true;
  }

  FitStatus at_rest() const {
    return decrement_ <= kAcceptable * scale() ? FitStatus::converged : kFailed;
  }

  double scale() const {
    return model_.family().dispersion(loss_, static_cast<double>(model_.rows()));
  }

  Optimum finish(FitStatus status = kFailed) {
    const double loss = coefficients_.size() > 0 ? loss_ - model_.penalty(coefficients_) : loss_;
    return {std::move(coefficients_), loss, status, iterations_, std::move(step_), collisions_ > 0};
  }

  const LinearModel& model_;
  const Executor& executor_;
  Vector coefficients_;
  double loss_ = kNaN;
  Vector gradient_;
  Matrix triangle_;
  Vector step_;
  double decrement_ = kInfinity;
  bool fresh_ = false;         // the triangle was computed at the current point
  bool out_of_range_ = false;  // the last point tried gave an impossible mean
  int iterations_ = 0;
  int stalls_ = 0;
  int collisions_ = 0;
};

}  // namespace

Optimum maximise_likelihood(const LinearModel& model, Vector start, Matrix triangle,
                            const Executor& executor) {
  return Newton(model, executor).run(std::move(start), std::move(triangle));
}

}  // namespace occam
