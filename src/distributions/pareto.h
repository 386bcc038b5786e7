// Pareto smoothing of importance ratios, after Vehtari, Simpson, Gelman, Yao and Gabry. It keeps
// its work space between calls, so each thread needs its own.
#pragma once

#include <vector>

#include "base/types.h"

namespace occam {

class ParetoTail {
 public:
  // Fits a generalised Pareto distribution to the largest of `ratios`, whose maximum is 1.
  // `efficiency` is the draws' effective share. Returns the shape k: infinite if the tail is too
  // short or can't be fitted, and minus infinity if it is flat.
  double fit(const double* ratios, Index count, double efficiency);

  // The tail in ascending order, and what should replace each value.
  const Vector& raw() const { return raw_; }
  const Vector& smoothed() const { return smoothed_; }
  double cutoff() const { return cutoff_; }  // the largest value outside the tail

 private:
  double select_tail(const double* ratios, Index count, Index size);
  double mean_log(double theta);
  double estimate_theta();

  std::vector<double> candidates_;
  double cutoff_ = 0;
  Vector raw_;
  Vector excess_;
  Vector smoothed_;
  Vector exponents_;  // -log(1 - p) at the tail's plotting positions
  Vector scratch_;
};

}  // namespace occam
