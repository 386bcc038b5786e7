// Climbing from the densest starts alone would find the same peak over and over. So a start is
// passed over if the density rises all the way from it to a known peak: the hill-valley test of
// Ursem (1999). Narrow peaks, which no start is near, show on lines through those that are known,
// or are their mirror images.
#include "fit/peaks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "fit/line_scan.h"
#include "fit/symmetries.h"

namespace occam {
namespace {

constexpr Index kMostPeaks = 200;
constexpr Index kScatteredWaves = 4;
// Scans go on while they find rivals of the highest peak, and stop after this many that do not.
constexpr Index kIdleScans = 8;
constexpr Index kMostScans = 40;
constexpr double kRivalFall = 3;      // in log density
constexpr double kHopelessFall = 15;  // in log density, from the highest peak
constexpr double kOverflowFall = 8;   // hundreds of peaks this low still have some mass
constexpr double kLeastDip = 1e-3;    // that makes a valley
constexpr double kSameLogDensity = 1e-3;
constexpr Index kValleyProbes = 5;

bool same_peak(const Mode& a, const Mode& b) {
  constexpr double kSamePlace = 0.1;  // in standard deviations
  const Vector sds = a.axes.rowwise().norm();
  return std::abs(a.log_density - b.log_density) < kSameLogDensity &&
         ((a.free - b.free).cwiseAbs().array() <= kSamePlace * sds.array()).all();
}

bool has_hessian(const Mode& mode) { return mode.conditional_sds.size() > 0; }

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
    const bool complete = follow_peaks(starts.scattered);
    return {std::move(peaks_), complete};
  }

 private:
  // Scans from each peak that matters, or from one of its mirror images. False if rivals were still
  // turning up at the end.
  bool follow_peaks(const Matrix& scattered) {
    std::vector<Mode> scanned;
    for (Index scans = 0, idle = 0; idle < kIdleScans; ++scans) {
      if (!add_mirror_images()) return false;
      const Mode* next = first_not_in(scanned);
      if (next == nullptr) return true;
      if (scans == kMostScans) return idle > kIdleScans / 2;
      const Mode peak = *next;
      const auto is_image = [&](const Mode& other) {
        return std::abs(other.log_density - peak.log_density) < kSameLogDensity;
      };
      std::copy_if(peaks_.begin(), peaks_.end(), std::back_inserter(scanned), is_image);
      found_rival_ = false;
      explore(scan_lines(posterior_, scale_, peak, scattered, executor_), kMostPeaks);
      idle = found_rival_ ? 0 : idle + 1;
    }
    return add_mirror_images();
  }

  bool is_rival(const Mode& peak) const {
    return peak.status == ModeStatus::found &&
           peak.log_density > peaks_.front().log_density - kRivalFall;
  }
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
      fruitful = fruitful || (k >= known && is_promising(climbs[k].log_density));
      found_rival_ = found_rival_ || (k >= known && is_rival(climbs[k]));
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

  // Climbs from the mirror images of each peak that matters, and from theirs. False if there are
  // too many.
  bool add_mirror_images() {
    const auto own = [&](const Mode& peak) -> Vector {
      return posterior_.to_own(peak.free.transpose()).row(0);
    };
    if (symmetries_.empty() && first_not_in(mirrored_) == &peaks_.front()) {
      symmetries_ = find_symmetries(posterior_.likelihood(), own(peaks_.front()), executor_);
      if (symmetries_.empty()) mirrored_.push_back(peaks_.front());
    }
    while (const Mode* next = symmetries_.empty() ? nullptr : first_not_in(mirrored_)) {
      if (length(mirrored_) > 2 * kMostPeaks) return false;
      // Once the list is full, only rivals are worth a place in it.
      const bool full = length(peaks_) == kMostPeaks;
      if (full && peaks_.back().log_density > peaks_.front().log_density - kOverflowFall)
        return false;
      if (full && !is_rival(*next)) break;
      const Mode& peak = mirrored_.emplace_back(*next);
      Matrix images(length(symmetries_), posterior_.size());
      for (Index k = 0; k < images.rows(); ++k) images.row(k) = symmetries_[k].apply(own(peak));
      std::vector<Candidate> starts;
      for (Candidate& image : candidates_at(posterior_.to_free(images))) {
        if (image.log_density > -kInfinity && !is_at_known_peak(image))
          starts.push_back(std::move(image));
      }
      climb(starts);
    }
    return true;
  }

  bool is_at_known_peak(const Candidate& candidate) const {
    return std::any_of(peaks_.begin(), peaks_.end(), [&](const Mode& peak) {
      return has_hessian(peak) &&
             (candidate.point - peak.free).cwiseQuotient(peak.conditional_sds).norm() < 1;
    });
  }

  // The highest peak that matters and is not among those `done`, or null.
  const Mode* first_not_in(const std::vector<Mode>& done) const {
    for (const Mode& peak : peaks_) {
      const auto same = [&](const Mode& other) { return same_peak(peak, other); };
      if (has_hessian(peak) && is_promising(peak.log_density) &&
          std::none_of(done.begin(), done.end(), same))
        return &peak;
    }
    return nullptr;
  }

  const Posterior& posterior_;
  Scale scale_;
  const Executor& executor_;
  Index wave_;
  Index climbs_left_;
  std::vector<Mode> peaks_;
  bool found_rival_ = false;
  std::vector<Symmetry> symmetries_;
  std::vector<Mode> mirrored_;  // the peaks whose images have been sought
};

}  // namespace

Peaks find_peaks(const Posterior& posterior, Scale scale, const Starts& starts,
                 const Executor& executor) {
  return Search(posterior, scale, executor).run(starts);
}

}  // namespace occam
