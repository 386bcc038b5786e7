// Climbing from the densest starts alone would find the same peak over and over. So a start is
// passed over if the density rises all the way from it to a known peak: the hill-valley test of
// Ursem (1999). Narrow peaks, which no start is near, show on lines through those that are known.
#include "fit/peaks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "fit/peak_mixture.h"

namespace occam {
namespace {

constexpr Index kMostPeaks = 200;
constexpr Index kScatteredWaves = 4;
// Scans go on while they find rivals of the highest peak, and stop after this many that do not.
constexpr Index kIdleScans = 8;
constexpr Index kMostScans = 40;
constexpr double kRivalFall = 3;      // in log density
constexpr double kHopelessFall = 15;  // in log density, from the highest peak
constexpr double kLeastDip = 1e-3;    // that makes a valley
constexpr Index kValleyProbes = 5;

// A line with this many local maxima may have more between its points.
constexpr Index kRuggedLine = 5;
constexpr Index kRuggedRefinement = 16;

bool same_peak(const Mode& a, const Mode& b) {
  constexpr double kSameLogDensity = 1e-3;
  constexpr double kSamePlace = 0.1;  // in standard deviations
  const Vector sds = a.axes.rowwise().norm();
  return std::abs(a.log_density - b.log_density) < kSameLogDensity &&
         ((a.free - b.free).cwiseAbs().array() <= kSamePlace * sds.array()).all();
}

bool has_hessian(const Mode& mode) { return mode.conditional_sds.size() > 0; }

struct Candidate {
  Vector point;
  double log_density;
};

class Search {
 public:
  Search(const Posterior& posterior, Scale scale, const Executor& executor)
      : posterior_(posterior),
        scale_(scale),
        executor_(executor),
        // A climb costs a Hessian for each step.
        wave_(std::clamp<Index>(200 / posterior.size(), 2, 8)),
        climbs_left_(
            std::clamp<Index>(300000 / (posterior.size() * (posterior.likelihood().rows() + 100)),
                              4 * wave_, 2 * kMostPeaks)) {}

  Peaks run(const Starts& starts) {
    climb(candidates_at(starts.given));
    if (starts.scattered.rows() == 0) return {std::move(peaks_)};
    explore(candidates_at(starts.scattered), kScatteredWaves);
    std::vector<Mode> scanned;
    for (Index idle = 0; idle < kIdleScans;) {
      const auto next = std::find_if(peaks_.begin(), peaks_.end(), [&](const Mode& peak) {
        const auto same = [&](const Mode& other) { return same_peak(peak, other); };
        return has_hessian(peak) && is_promising(peak.log_density) &&
               std::none_of(scanned.begin(), scanned.end(), same);
      });
      if (next == peaks_.end()) break;
      if (length(scanned) == kMostScans) return {std::move(peaks_), idle > kIdleScans / 2};
      found_rival_ = false;
      explore(scan(scanned.emplace_back(*next), starts.scattered), kMostPeaks);
      idle = found_rival_ ? 0 : idle + 1;
    }
    return {std::move(peaks_)};
  }

 private:
  bool is_promising(double log_density) const {
    return log_density > peaks_.front().log_density - kHopelessFall;
  }

  std::vector<Candidate> candidates_at(const Matrix& points) const {
    const Vector log_densities = posterior_.log_densities(points, scale_, executor_);
    std::vector<Candidate> candidates;
    for (Index i = 0; i < points.rows(); ++i)
      candidates.push_back({points.row(i), log_densities[i]});
    return candidates;
  }

  // Climbs from the densest candidates in waves, for as long as that finds peaks that matter.
  void explore(std::vector<Candidate> candidates, Index most_waves) {
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const auto& a, const auto& b) { return a.log_density > b.log_density; });
    auto next = candidates.begin();
    for (Index round = 0; round < most_waves; ++round) {
      std::vector<Candidate> wave;
      for (; next != candidates.end() && next->log_density > -kInfinity && length(wave) < wave_;
           ++next) {
        if (!leads_to_known_peak(*next)) wave.push_back(*next);
      }
      climbs_left_ -= length(wave);
      if (!climb(wave) || climbs_left_ <= 0) return;
    }
  }

  bool leads_to_known_peak(const Candidate& candidate) const {
    const Mode* nearest = nullptr;
    double least = kInfinity;
    for (const Mode& peak : peaks_) {
      if (!has_hessian(peak) || peak.log_density + kLeastDip < candidate.log_density) continue;
      const double distance =
          (candidate.point - peak.free).cwiseQuotient(peak.conditional_sds).norm();
      if (distance < least) {
        least = distance;
        nearest = &peak;
      }
    }
    return nearest != nullptr && rises_to(candidate, *nearest);
  }

  // The probes crowd towards the start, where a narrow peak's own slope would be.
  bool rises_to(const Candidate& from, const Mode& peak) const {
    constexpr std::array<double, kValleyProbes> kShares = {0.01, 0.1, 0.3, 0.55, 0.8};
    Matrix probes(kValleyProbes, posterior_.size());
    for (Index k = 0; k < kValleyProbes; ++k)
      probes.row(k) = from.point + kShares[k] * (peak.free - from.point);
    Vector path(kValleyProbes + 2);
    path << from.log_density, posterior_.log_densities(probes, scale_, executor_), peak.log_density;
    return (path.tail(kValleyProbes + 1) - path.head(kValleyProbes + 1)).minCoeff() > -kLeastDip;
  }

  // Returns whether a new peak is promising.
  bool climb(const std::vector<Candidate>& starts) {
    std::vector<Mode> climbs(starts.size());
    const double work = 1e3 * static_cast<double>(length(starts) * posterior_.size() *
                                                  (posterior_.likelihood().rows() + 100));
    executor_.run(length(climbs), work, [&](Index k) {
      climbs[k] = find_mode(posterior_, scale_, starts[k].point, executor_);
    });
    const Index known = length(peaks_);
    climbs.insert(climbs.begin(), peaks_.begin(), peaks_.end());
    // Of peaks that are equally high, the one from the earliest start comes first.
    const auto height = [&](Index k) { return std::round(1e4 * climbs[k].log_density); };
    Indices order = Range{0, length(climbs)}.indices();
    std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
      return height(a) > height(b) ||
             (height(a) == height(b) && climbs[a].status < climbs[b].status);
    });
    peaks_.clear();
    bool fruitful = false;
    for (const Index k : order) {
      if (!peaks_.empty() && !is_distinct(climbs[k])) continue;
      peaks_.push_back(climbs[k]);
      const double fall = peaks_.front().log_density - climbs[k].log_density;
      fruitful = fruitful || (k >= known && fall < kHopelessFall);
      found_rival_ = found_rival_ ||
                     (k >= known && fall < kRivalFall && climbs[k].status == ModeStatus::found);
    }
    peaks_.resize(std::min(length(peaks_), kMostPeaks));
    return fruitful;
  }

  // A climb that ends on a kink is not `found`, and does not end at quite the same place twice.
  bool is_distinct(const Mode& climb) const {
    const bool found = climb.status == ModeStatus::found;
    if (!found && !(has_hessian(climb) && is_promising(climb.log_density))) return false;
    return std::none_of(peaks_.begin(), peaks_.end(), [&](const Mode& peak) {
      return same_peak(peak, climb) || (!(found && peak.status == ModeStatus::found) &&
                                        rises_to({climb.free, climb.log_density}, peak));
    });
  }

  // The local maxima met by moving each parameter alone, and with the others following it.
  std::vector<Candidate> scan(const Mode& peak, const Matrix& scattered) const {
    const Matrix axes = sampling_axes(peak);
    const Index size = posterior_.size();
    std::vector<std::vector<Candidate>> lines(size == 1 ? 1 : 2 * size);
    const double work = 1e4 * static_cast<double>(length(lines) * posterior_.likelihood().rows());
    executor_.run(length(lines), work, [&](Index k) {
      const Index j = k % size;
      const Vector covariances = axes * axes.row(j).transpose();
      const Vector direction =
          k < size ? Vector::Unit(size, j) : Vector(covariances / covariances[j]);
      const Vector moves = line_moves(scattered.col(j).array() - peak.free[j], axes.row(j).norm());
      lines[k] = line_maxima(peak.free, direction, moves);
      if (length(lines[k]) >= kRuggedLine)
        lines[k] = line_maxima(peak.free, direction, subdivide(moves));
    });
    std::vector<Candidate> all;
    for (const auto& line : lines) all.insert(all.end(), line.begin(), line.end());
    return all;
  }

  // To each scattered value, and by a ladder of multiples of the parameter's standard deviation.
  static Vector line_moves(const Vector& scattered, double sd) {
    constexpr Index kRungs = 20;
    constexpr double kTopRung = 1000;
    const Vector ladder = sd * Vector::LinSpaced(kRungs, 0, std::log(kTopRung)).array().exp();
    Vector moves(scattered.size() + 2 * kRungs + 1);
    moves << scattered, ladder, -ladder, 0;
    double* const first = moves.data();
    std::sort(first, first + moves.size());
    return moves.head(std::unique(first, first + moves.size()) - first);
  }

  static Vector subdivide(const Vector& moves) {
    Vector fine((moves.size() - 1) * kRuggedRefinement + 1);
    for (Index i = 0; i + 1 < moves.size(); ++i) {
      fine.segment(i * kRuggedRefinement, kRuggedRefinement + 1) =
          Vector::LinSpaced(kRuggedRefinement + 1, moves[i], moves[i + 1]);
    }
    return fine;
  }

  std::vector<Candidate> line_maxima(const Vector& origin, const Vector& direction,
                                     const Vector& moves) const {
    const Matrix points = (moves * direction.transpose()).rowwise() + origin.transpose();
    const Vector heights = posterior_.log_densities(points, scale_, executor_);
    std::vector<Candidate> maxima;
    for (Index i = 0; i < moves.size(); ++i) {
      if (moves[i] != 0 && (i == 0 || heights[i] > heights[i - 1]) &&
          (i + 1 == moves.size() || heights[i] > heights[i + 1])) {
        maxima.push_back({points.row(i), heights[i]});
      }
    }
    return maxima;
  }

  const Posterior& posterior_;
  Scale scale_;
  const Executor& executor_;
  Index wave_;
  Index climbs_left_;
  std::vector<Mode> peaks_;
  bool found_rival_ = false;
};

}  // namespace

Peaks find_peaks(const Posterior& posterior, Scale scale, const Starts& starts,
                 const Executor& executor) {
  return Search(posterior, scale, executor).run(starts);
}

}  // namespace occam
