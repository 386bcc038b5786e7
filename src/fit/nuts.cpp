#include "fit/nuts.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace occam {
namespace {

constexpr double kDivergentEnergy = 1000;

// Momentum and force are along the metric's axes.
struct State {
  Point point;
  Vector momentum;
  Vector force;

  double energy() const { return 0.5 * momentum.squaredNorm() - point.log_density; }
};

// Part of a trajectory, in the order in which it was travelled.
struct Subtree {
  std::optional<Point> candidate;
  Vector first_momentum;
  Vector last_momentum;
  Vector momentum_sum;
  double log_weight = 0;
};

// The path of one transition.
class Trajectory {
 public:
  Trajectory(const Nuts& nuts, Random& random) : nuts_(nuts), random_(random) {}

  bool diverged() const { return diverged_; }
  double acceptance() const { return acceptance_sum_ / steps_; }

  // Moves the point to the one that it picks.
  void run(Point& point, double step) {
    State front{point, random_.normals(nuts_.metric.size()),
                nuts_.metric.transposed_times(point.gradient)};
    State back = front;
    start_energy_ = front.energy();
    Subtree path{{}, front.momentum, front.momentum, front.momentum, 0};
    for (int depth = 0; depth < nuts_.most_doublings; ++depth) {
      const bool forwards = random_.uniform() < 0.5;
      Subtree added;
      if (!extend(forwards ? front : back, forwards ? step : -step, depth, added)) break;
      // Favouring the new half moves the chain further.
      if (std::log(random_.uniform()) < added.log_weight - path.log_weight)
        point = std::move(added.candidate).value();
      if (!forwards) std::swap(path.first_momentum, path.last_momentum);
      if (!join(path, added)) break;
      if (!forwards) std::swap(path.first_momentum, path.last_momentum);
    }
  }

 private:
  // Takes 2^depth steps from `end`. False if they diverge or turn back on themselves.
  bool extend(State& end, double step, int depth, Subtree& subtree) {
    if (depth == 0) {
      end.momentum += 0.5 * step * end.force;
      Point& point = end.point;
      point.position += step * nuts_.metric.times(end.momentum);
      point.log_density = nuts_.target(point.position, point.gradient);
      end.force = nuts_.metric.transposed_times(point.gradient);
      end.momentum += 0.5 * step * end.force;
      const double gain = start_energy_ - end.energy();
      diverged_ = !(gain > -kDivergentEnergy);
      acceptance_sum_ += diverged_ ? 0 : std::exp(std::min(gain, 0.0));
      ++steps_;
      subtree = {point, end.momentum, end.momentum, end.momentum, gain};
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

  const Nuts& nuts_;
  Random& random_;
  double start_energy_ = 0;
  double acceptance_sum_ = 0;
  double steps_ = 0;
  bool diverged_ = false;
};

}  // namespace

Transition Nuts::move(Point& point, double step, Random& random) const {
  Trajectory trajectory(*this, random);
  trajectory.run(point, step);
  return {trajectory.acceptance(), trajectory.diverged()};
}

}  // namespace occam
