#include "fit/nuts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "fit/proposal.h"
#include "linalg/streaming_qr.h"

namespace occam {
namespace {

constexpr int kMostDoublings = 10;
constexpr double kDivergentEnergy = 1000;
constexpr Index kMostDenseParameters = 40;

// The position is in free coordinates. Momentum and force are along the axes.
struct State {
  Vector position;
  Vector momentum;
  Vector force;
  double log_density = -kInfinity;

  double energy() const { return 0.5 * momentum.squaredNorm() - log_density; }
};

// Part of a trajectory, in the order in which it was travelled.
struct Subtree {
  State candidate;
  Vector first_momentum;
  Vector last_momentum;
  Vector momentum_sum;
  double log_weight;
};

// Nesterov's dual averaging of the log step size.
class StepSize {
 public:
  explicit StepSize(double size)
      : log_size_(std::log(size)), shrinkage_target_(std::log(10 * size)) {}

  void learn(double shortfall) {
    ++count_;
    mean_shortfall_ += (shortfall - mean_shortfall_) / (count_ + kOffset);
    log_size_ = shrinkage_target_ - std::sqrt(count_) / kShrinkage * mean_shortfall_;
    log_average_ += (log_size_ - log_average_) * std::pow(count_, -kDecay);
  }
  double current() const { return std::exp(log_size_); }
  double averaged() const { return std::exp(log_average_); }

 private:
  // Hoffman and Gelman's t0, gamma and kappa.
  static constexpr double kOffset = 10;
  static constexpr double kShrinkage = 0.05;
  static constexpr double kDecay = 0.75;

  double log_size_;
  double shrinkage_target_;
  double count_ = 0;
  double mean_shortfall_ = 0;
  double log_average_ = 0;
};

// The path of one transition.
class Trajectory {
 public:
  Trajectory(const Posterior& posterior, const Matrix& axes, Random& random,
             const Executor& executor)
      : posterior_(posterior), executor_(executor), random_(random), axes_(axes) {}

  bool diverged() const { return diverged_; }
  double acceptance() const { return acceptance_sum_ / steps_; }

  // Returns the position that it picks.
  Vector run(const Vector& start, double step) {
    State state{start, random_.normals(axes_.cols()), {}};
    evaluate(state);
    start_energy_ = state.energy();
    State front = state;
    State back = state;
    Subtree path{state, state.momentum, state.momentum, state.momentum, 0};
    for (int depth = 0; depth < kMostDoublings; ++depth) {
      const bool forwards = random_.uniform() < 0.5;
      Subtree added;
      if (!extend(forwards ? front : back, forwards ? step : -step, depth, added)) break;
      // Favouring the new half moves the chain further.
      if (std::log(random_.uniform()) < added.log_weight - path.log_weight) state = added.candidate;
      if (!forwards) std::swap(path.first_momentum, path.last_momentum);
      if (!join(path, added)) break;
      if (!forwards) std::swap(path.first_momentum, path.last_momentum);
    }
    return std::move(state.position);
  }

 private:
  void evaluate(State& state) {
    state.log_density = posterior_.log_density(state.position, Scale::free, gradient_, executor_);
    state.force.noalias() = axes_.transpose() * gradient_;
  }

  // Takes 2^depth steps from `end`. False if they diverge or turn back on themselves.
  bool extend(State& end, double step, int depth, Subtree& subtree) {
    if (depth == 0) {
      end.momentum += 0.5 * step * end.force;
      end.position.noalias() += step * (axes_ * end.momentum);
      evaluate(end);
      end.momentum += 0.5 * step * end.force;
      const double gain = start_energy_ - end.energy();
      diverged_ = !(gain > -kDivergentEnergy);
      acceptance_sum_ += diverged_ ? 0 : std::exp(std::min(gain, 0.0));
      ++steps_;
      subtree = {end, end.momentum, end.momentum, end.momentum, gain};
      return !diverged_;
    }
    Subtree second;
    if (!extend(end, step, depth - 1, subtree) || !extend(end, step, depth - 1, second))
      return false;
    const bool no_u_turn = join(subtree, second);
    if (std::log(random_.uniform()) < second.log_weight - subtree.log_weight) {
      subtree.candidate = std::move(second.candidate);
    }
    return no_u_turn;
  }

  // Appends `second`. False if there is a U-turn over the whole, or across the seam.
  static bool join(Subtree& first, const Subtree& second) {
    const auto no_u_turn = [](const Vector& from, const Vector& to, const auto& sum) {
      return from.dot(sum) > 0 && to.dot(sum) > 0;
    };
    const bool continues = no_u_turn(first.first_momentum, second.last_momentum,
                                     first.momentum_sum + second.momentum_sum) &&
                           no_u_turn(first.first_momentum, second.first_momentum,
                                     first.momentum_sum + second.first_momentum) &&
                           no_u_turn(first.last_momentum, second.last_momentum,
                                     second.momentum_sum + first.last_momentum);
    first.momentum_sum += second.momentum_sum;
    first.last_momentum = second.last_momentum;
    first.log_weight = std::max(first.log_weight, second.log_weight) +
                       std::log1p(std::exp(-std::abs(first.log_weight - second.log_weight)));
    return continues;
  }

  const Posterior& posterior_;
  const Executor& executor_;
  Random& random_;
  const Matrix& axes_;
  Vector gradient_;
  double start_energy_ = 0;
  double acceptance_sum_ = 0;
  double steps_ = 0;
  bool diverged_ = false;
};

}  // namespace

Nuts::Outcome Nuts::transition(Vector& position, double step, Random& random) const {
  Trajectory trajectory(posterior_, axes_, random, executor_);
  Vector next = trajectory.run(position, step);
  if (!membership_ || random.uniform() * membership_(position) < membership_(next))
    position = std::move(next);
  return {trajectory.acceptance(), trajectory.diverged()};
}

// The new axes are shrunk towards the old ones. Many parameters get only a scale each.
void Nuts::learn_axes(const Matrix& visited) {
  const auto count = static_cast<double>(visited.rows());
  Matrix root =
      weighted_moments(visited, Vector::Constant(visited.rows(), 1 / count), executor_).second;
  const Matrix old_root = triangle_of(axes_.transpose(), executor_);
  if (visited.cols() > kMostDenseParameters) {
    const Vector ratios = root.colwise().norm().cwiseQuotient(old_root.colwise().norm());
    root = old_root * ratios.asDiagonal();
  }
  const double sample_share =
      count / (count + 5 + static_cast<double>(std::min(visited.cols(), kMostDenseParameters)));
  axes_ = blend_roots(root, old_root, sample_share, executor_).transpose();
}

// It runs in windows. The axes are learnt from all but the first and the last.
Matrix Nuts::warm_up(Vector& position, Index transitions, double target_acceptance,
                     Random& random) {
  constexpr std::array<double, 5> kWindows = {0.1, 0.1, 0.2, 0.4, 0.2};
  Matrix visited;
  for (Index window = 0; window < length(kWindows); ++window) {
    visited.resize(static_cast<Index>(kWindows[window] * static_cast<double>(transitions)),
                   position.size());
    StepSize size(step_);
    for (Index i = 0; i < visited.rows(); ++i) {
      size.learn(target_acceptance - transition(position, size.current(), random).acceptance);
      visited.row(i) = position;
    }
    step_ = size.averaged();
    if (window > 0 && window + 1 < length(kWindows)) learn_axes(visited);
  }
  return visited;
}

}  // namespace occam
