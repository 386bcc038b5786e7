// Chains of the no-U-turn sampler for a posterior that need have no mode. They warm up together,
// and share the transport of the effects, the metric and the step.
#pragma once

#include <vector>

#include "base/random.h"
#include "fit/metric.h"
#include "fit/nuts.h"
#include "fit/transport.h"
#include "fit/transport_fit.h"

namespace occam {

class HierarchyChains {
 public:
  HierarchyChains(const Posterior& posterior, Seed seed, const Executor& executor);
  HierarchyChains(const HierarchyChains&) = delete;
  HierarchyChains& operator=(const HierarchyChains&) = delete;
  ~HierarchyChains() = default;

  // Puts the chains about the densest of some points in free coordinates, whose effects are
  // ignored, and runs them to the bulk of the posterior. False if none is possible.
  bool start(const Matrix& candidates, Index chains);
  // Tunes them, in windows that take about `transitions` in all.
  void warm_up(Index transitions, double target_acceptance);
  // Writes draws on the parameters' own scale, chain after chain. Returns the number of
  // divergences.
  Index sample(Index thinning, MatrixRef draws);

  const Transport& transport() const { return transport_; }
  const Metric& metric() const { return metric_; }

 private:
  void settle_effects(Point& point);
  // Returns the places visited, in free coordinates, with the chains interleaved and the last
  // first.
  Matrix run_window(Index transitions, double target_acceptance, int most_doublings);
  void learn(const Matrix& visited, bool from_points);

  const Posterior& posterior_;
  const Executor& executor_;
  Transport transport_;
  TransportFitter fitter_;
  Target target_;
  Metric metric_;
  Random random_;
  std::vector<Point> chains_;
  double step_ = 0.25;
};

}  // namespace occam
