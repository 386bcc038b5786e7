#include "fit/hierarchy_chains.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace occam {
namespace {

constexpr Index kMostDenseCoordinates = 150;
constexpr Index kMostMetricPoints = 400;

}  // namespace

HierarchyChains::HierarchyChains(const Posterior& posterior, Seed seed, const Executor& executor)
    : posterior_(posterior),
      executor_(executor),
      transport_(posterior, executor),
      fitter_(posterior, executor),
      target_(transport_.target()),
      metric_(posterior.size(), std::min(posterior.prior().globals(), kMostDenseCoordinates)),
      random_(seed) {}

// Newton's method for the effects: under a transport that is fitted at the point, the full step
// makes their deviates 0.
void HierarchyChains::settle_effects(Point& point) {
  constexpr int kMostSteps = 12;
  constexpr int kMostHalvings = 30;
  const Index effects = posterior_.size() - posterior_.prior().globals();
  for (int round = 0; round < kMostSteps && effects > 0; ++round) {
    const Vector free = transport_.to_free(point.position);
    fitter_.fit(transport_, free.transpose(), metric_.leading_axes(), random_);
    point = Point(target_, transport_.from_free(free));
    const double before = point.log_density;
    for (int halving = 0; halving < kMostHalvings && !(point.log_density > before); ++halving) {
      Vector moved = point.position;
      moved.tail(effects) *= 1 - std::ldexp(1, -halving);
      if (Point next(target_, moved); next.log_density > before) point = std::move(next);
    }
    if (!(point.log_density - before > 0.1 * static_cast<double>(effects))) break;
  }
}

bool HierarchyChains::start(const Matrix& candidates, Index chains) {
  std::vector<Point> points;
  for (Index k = 0; k < candidates.rows(); ++k) {
    Vector position = candidates.row(k);
    position.tail(posterior_.size() - posterior_.prior().globals()).setZero();
    points.emplace_back(target_, position);
  }
  Point centre = *std::max_element(
      points.begin(), points.end(),
      [](const Point& a, const Point& b) { return a.log_density < b.log_density; });
  if (centre.log_density == -kInfinity) return false;
  settle_effects(centre);
  if (centre.log_density == -kInfinity) return false;
  metric_.fit_curvature(target_, centre.position.transpose(), coordinate_reach(posterior_.prior()),
                        executor_);
  // The chains start apart, but not where the metric is far out.
  const double lowest = centre.log_density - 10 * static_cast<double>(posterior_.size());
  for (Index chain = 0; chain < chains; ++chain) {
    Vector shift = metric_.times(random_.normals(posterior_.size()));
    Point point(target_, centre.position + shift);
    for (int k = 0; k < 100 && !(point.log_density > lowest); ++k)
      point = Point(target_, centre.position + (shift /= 2));
    chains_.push_back(point.log_density > lowest ? point : centre);
  }

  // Short runs, until the chains stop climbing.
  constexpr int kMostRuns = 20;
  const auto height = [&] {
    double sum = 0;
    for (const Point& point : chains_) sum += point.log_density;
    return sum / static_cast<double>(chains);
  };
  for (int run = 0; run < kMostRuns; ++run) {
    const double before = height();
    const Matrix visited = run_window(8, 0.8, 5);
    const double gain = height() - before;
    learn(visited.topRows(chains), false);
    if (run > 0 && gain < 2 + std::sqrt(posterior_.size())) break;
  }
  return true;
}

Matrix HierarchyChains::run_window(Index transitions, double target_acceptance,
                                   int most_doublings) {
  const Index chains = length(chains_);
  const Index gap = divide_up(transitions * chains, kMostMetricPoints);
  Matrix visited(divide_up(transitions, gap) * chains, posterior_.size());
  Vector steps(chains);
  const Seed seed{random_()};
  executor_.run(chains, kInfinity, [&](Index chain) {
    Random random(seed.child(chain));
    const Nuts nuts{target_, metric_, most_doublings};
    StepSize size(step_);
    for (Index left = transitions - 1; left >= 0; --left) {
      size.learn(target_acceptance - nuts.move(chains_[chain], size.current(), random).acceptance);
      if (left % gap == 0)
        visited.row(left / gap * chains + chain) = transport_.to_free(chains_[chain].position);
    }
    steps[chain] = size.averaged();
  });
  step_ = std::exp(steps.array().log().mean());
  return visited;
}

void HierarchyChains::learn(const Matrix& visited, bool from_points) {
  // Evenly through the window, and from each chain in turn.
  const Index chains = length(chains_);
  const auto spread = [&](const Matrix& points, Index most) {
    Indices rows(std::min(most, points.rows()));
    for (Index k = 0; k < length(rows); ++k)
      rows[k] = k * points.rows() / length(rows) / chains * chains + k % chains;
    return select_rows(points, rows);
  };
  fitter_.fit(transport_, spread(visited, fitter_.most_points()), metric_.leading_axes(), random_);
  Matrix positions = visited;
  Matrix gradients = visited;
  executor_.run(visited.rows(), kInfinity, [&](Index k) {
    Point point(target_, transport_.from_free(visited.row(k)));
    positions.row(k) = point.position;
    gradients.row(k) = point.gradient;
    if (k >= chains) return;
    chains_[k] =
        point.log_density > -kInfinity ? std::move(point) : Point(target_, chains_[k].position);
  });
  metric_.fit_curvature(target_, spread(positions, chains), coordinate_reach(posterior_.prior()),
                        executor_);
  if (from_points)
    metric_.fit_points(std::move(positions), std::move(gradients), random_, executor_);
  step_ = std::max(step_, 0.1);
}

void HierarchyChains::warm_up(Index transitions, double target_acceptance) {
  learn(run_window(transitions / 6, target_acceptance, 6), true);
  learn(run_window(transitions / 2, target_acceptance, 8), true);
  run_window(transitions / 3, target_acceptance, 10);
}

Index HierarchyChains::sample(Index thinning, MatrixRef draws) {
  const Index chains = length(chains_);
  Indices divergences(chains);
  const Seed seed{random_()};
  executor_.run(chains, kInfinity, [&](Index chain) {
    Random random(seed.child(chain));
    const Nuts nuts{target_, metric_};
    const Range rows = Range::share(draws.rows(), chain, chains);
    for (Index row = rows.begin; row < rows.end; ++row) {
      executor_.show_task_share(static_cast<double>(row - rows.begin) /
                                static_cast<double>(rows.size()));
      for (Index k = 0; k < thinning; ++k)
        divergences[chain] += nuts.move(chains_[chain], step_, random).diverged ? 1 : 0;
      draws.row(row) = posterior_.to_own(transport_.to_free(chains_[chain].position).transpose());
    }
  });
  return std::accumulate(divergences.begin(), divergences.end(), Index{0});
}

}  // namespace occam
