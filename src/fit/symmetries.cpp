#include "fit/symmetries.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace occam {
namespace {

constexpr Index kMostSymmetricParameters = 40;

bool equal_but_for_rounding(double a, double b) {
  return std::abs(a - b) <= 1e-11 * (1 + std::abs(a));
}

class Prober {
 public:
  Prober(const Likelihood& likelihood, const Vector& theta, const Executor& executor)
      : likelihood_(likelihood), theta_(theta), executor_(executor) {}

  // A parameter alone, or failing that two together.
  void add_sign_changes(std::vector<Symmetry>& found) const {
    const Index size = theta_.size();
    const double expected = log_lik(theta_);
    const auto add_if_even = [&](Index j, Index k) {
      Symmetry change{Range{0, size}.indices(), Vector::Ones(size)};
      change.signs[j] = change.signs[k] = -1;
      const bool even = equal_but_for_rounding(expected, log_lik(change.apply(theta_)));
      if (even) found.push_back(std::move(change));
      return even;
    };
    Indices odd;
    for (Index j = 0; j < size; ++j) {
      if (add_if_even(j, j)) continue;
      for (const Index k : odd) add_if_even(j, k);
      odd.push_back(j);
    }
  }

  // Where all the parameters are `common`, two that play the same part can be told from the rest:
  // moving either has the same effect. False if the likelihood is not finite there.
  bool add_swaps(double common, std::vector<Symmetry>& found) const {
    const Index size = theta_.size();
    const Vector level = Vector::Constant(size, common);
    Vector effects(size);
    for (Index j = 0; j < size; ++j)
      effects[j] = log_lik(level + common / 3 * Vector::Unit(size, j));
    if (!effects.allFinite()) return false;
    for (Index j = 0; j < size; ++j) {
      for (Index k = j + 1; k < size; ++k) {
        if (!equal_but_for_rounding(effects[j], effects[k])) continue;
        if (auto swap = complete_swap(level, j, k)) {
          found.push_back(std::move(*swap));
          break;
        }
      }
    }
    return true;
  }

 private:
  double log_lik(const Vector& theta) const {
    executor_.checkpoint();
    Vector gradient = Vector::Zero(theta.size());
    return likelihood_.log_lik(theta, gradient, executor_);
  }

  // Sets the parameters to their values one by one, and finds where each must go in the image for
  // the likelihood to keep pace.
  std::optional<Symmetry> complete_swap(const Vector& level, Index j, Index k) const {
    const Index size = theta_.size();
    Symmetry swap{Range{0, size}.indices(), Vector::Ones(size)};
    std::swap(swap.destinations[j], swap.destinations[k]);
    Vector point = level;
    Vector image = level;
    point[j] = image[k] = theta_[j];
    point[k] = image[j] = theta_[k];
    Indices sources = swap.destinations;
    sources.erase(
        std::remove_if(sources.begin(), sources.end(), [&](Index l) { return l == j || l == k; }),
        sources.end());
    Indices open = sources;
    for (const Index from : sources) {
      point[from] = theta_[from];
      const double expected = log_lik(point);
      const auto keeps_pace = [&](Index to) {
        Vector tried = image;
        tried[to] = theta_[from];
        return equal_but_for_rounding(expected, log_lik(tried));
      };
      auto to = std::find(open.begin(), open.end(), from);
      if (to == open.end() || !keeps_pace(from))
        to = std::find_if(open.begin(), open.end(), keeps_pace);
      if (to == open.end()) return std::nullopt;
      image[swap.destinations[from] = *to] = theta_[from];
      open.erase(to);
    }
    if (!equal_but_for_rounding(log_lik(point), log_lik(image))) return std::nullopt;
    return swap;
  }

  const Likelihood& likelihood_;
  const Vector& theta_;
  const Executor& executor_;
};

}  // namespace

Vector Symmetry::apply(const Vector& theta) const {
  Vector image(theta.size());
  for (Index j = 0; j < theta.size(); ++j) image[destinations[j]] = signs[j] * theta[j];
  return image;
}

std::vector<Symmetry> find_symmetries(const Likelihood& likelihood, const Vector& theta,
                                      const Executor& executor) {
  std::vector<Symmetry> found;
  if (theta.size() > kMostSymmetricParameters) return found;
  const Prober prober(likelihood, theta, executor);
  prober.add_sign_changes(found);
  // Either could be a scale or a probability, and the second can multiply a large predictor.
  for (const double common : {0.7, 1e-4}) {
    if (prober.add_swaps(common, found)) break;
  }
  return found;
}

}  // namespace occam
