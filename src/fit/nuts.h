// The no-U-turn sampler of Hoffman and Gelman (2014), with multinomial sampling along the path.
#pragma once

#include <cmath>

#include "base/random.h"
#include "fit/metric.h"
#include "fit/target.h"

namespace occam {

struct Point {
  Point(const Target& target, Vector at)
      : position(std::move(at)), log_density(target(position, gradient)) {}

  Vector position;
  Vector gradient;
  double log_density;
};

struct Transition {
  double acceptance;  // the mean probability along the path
  bool diverged;
};

struct Nuts {
  const Target& target;
  const Metric& metric;
  int most_doublings = 10;

  Transition move(Point& point, double step, Random& random) const;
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

}  // namespace occam
