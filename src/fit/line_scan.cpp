#include "fit/line_scan.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fit/peak_mixture.h"

namespace occam {
namespace {

// A line with this many local maxima, as a frequency's has, may have more between its points.
constexpr Index kRuggedLine = 5;
constexpr Index kRuggedRefinement = 16;
constexpr Index kMostRefitted = 48;  // of its maxima, and of its minima

// To each scattered value, and by a ladder of multiples of the parameter's standard deviation.
Vector line_moves(const Vector& scattered, double sd) {
  constexpr Index kRungs = 20;
  constexpr double kTopRung = 1000;
  const Vector ladder = sd * Vector::LinSpaced(kRungs, 0, std::log(kTopRung)).array().exp();
  Vector moves(scattered.size() + 2 * kRungs + 1);
  moves << scattered, ladder, -ladder, 0;
  double* const first = moves.data();
  std::sort(first, first + moves.size());
  return moves.head(std::unique(first, first + moves.size()) - first);
}

Vector subdivide(const Vector& moves) {
  Vector fine((moves.size() - 1) * kRuggedRefinement + 1);
  for (Index i = 0; i + 1 < moves.size(); ++i) {
    fine.segment(i * kRuggedRefinement, kRuggedRefinement + 1) =
        Vector::LinSpaced(kRuggedRefinement + 1, moves[i], moves[i + 1]);
  }
  return fine;
}

struct Line {
  Vector moves;
  Matrix points;
  Vector heights;

  // Its local maxima if `sign` is 1, and minima if it is -1, the most extreme first.
  std::vector<Candidate> extremes(double sign) const {
    std::vector<Candidate> found;
    const Vector values = sign * heights;
    for (Index i = 0; i < values.size(); ++i) {
      if (moves[i] != 0 && std::isfinite(values[i]) && (i == 0 || values[i] > values[i - 1]) &&
          (i + 1 == values.size() || values[i] > values[i + 1])) {
        found.push_back({points.row(i), heights[i]});
      }
    }
    std::stable_sort(found.begin(), found.end(), [&](const Candidate& a, const Candidate& b) {
      return sign * a.log_density > sign * b.log_density;
    });
    return found;
  }
};

class Scan {
 public:
  Scan(const Posterior& posterior, Scale scale, const Mode& peak, const Executor& executor)
      : posterior_(posterior),
        scale_(scale),
        executor_(executor),
        origin_(peak.free),
        axes_(sampling_axes(peak)) {}

  std::vector<Candidate> along(Index j, ConstVectorRef scattered) const {
    const Index size = origin_.size();
    const Vector covariances = axes_ * axes_.row(j).transpose();
    const Vector moves = line_moves(scattered.array() - origin_[j], std::sqrt(covariances[j]));
    std::vector<Candidate> found = line(Vector::Unit(size, j), moves).extremes(1);
    if (length(found) >= kRuggedLine) return rugged(j, subdivide(moves), covariances);
    if (size == 1) return found;
    for (Candidate& more : line(covariances / covariances[j], moves).extremes(1))
      found.push_back(std::move(more));
    return found;
  }

 private:
  Line line(const Vector& direction, const Vector& moves) const {
    Matrix points = (moves * direction.transpose()).rowwise() + origin_.transpose();
    Vector heights = posterior_.log_densities(points, scale_, executor_);
    return {moves, std::move(points), std::move(heights)};
  }

  // A right frequency shows as a peak or as a trough, by the phase that the other parameters give
  // it. So they are fitted again at the most marked of each.
  std::vector<Candidate> rugged(Index j, const Vector& moves, const Vector& covariances) const {
    const Line fine = line(Vector::Unit(origin_.size(), j), moves);
    std::vector<Candidate> found = fine.extremes(1);
    if (origin_.size() == 1) return found;
    for (Index k = 0; k < std::min(length(found), kMostRefitted); ++k)
      refit_others(found[k], j, covariances);
    std::vector<Candidate> troughs = fine.extremes(-1);
    troughs.resize(std::min(length(troughs), kMostRefitted));
    for (Candidate& trough : troughs) {
      refit_others(trough, j, covariances);
      found.push_back(std::move(trough));
    }
    return found;
  }

  // A few Newton steps that hold parameter j, with the peak's Hessian in place of their own.
  void refit_others(Candidate& candidate, Index j, const Vector& covariances) const {
    constexpr int kSteps = 5;
    Vector gradient;
    posterior_.log_density(candidate.point, scale_, gradient, executor_);
    double length = 1;
    for (int step = 0; step < kSteps; ++step) {
      const Vector newton = axes_ * (axes_.transpose() * gradient);
      Vector next =
          candidate.point + length * (newton - covariances * (newton[j] / covariances[j]));
      Vector next_gradient;
      const double height = posterior_.log_density(next, scale_, next_gradient, executor_);
      if (height > candidate.log_density) {
        candidate = {std::move(next), height};
        gradient = std::move(next_gradient);
      } else {
        length /= 4;
      }
    }
  }

  const Posterior& posterior_;
  Scale scale_;
  const Executor& executor_;
  const Vector& origin_;
  Matrix axes_;
};

}  // namespace

std::vector<Candidate> scan_lines(const Posterior& posterior, Scale scale, const Mode& peak,
                                  const Matrix& scattered, const Executor& executor) {
  const Scan scan(posterior, scale, peak, executor);
  std::vector<std::vector<Candidate>> lines(posterior.size());
  const double work = 2e4 * static_cast<double>(posterior.size() * posterior.likelihood().rows());
  executor.run(length(lines), work, [&](Index j) { lines[j] = scan.along(j, scattered.col(j)); });
  std::vector<Candidate> all;
  for (const auto& line : lines) all.insert(all.end(), line.begin(), line.end());
  return all;
}

}  // namespace occam
