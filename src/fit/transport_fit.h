// Learns a transport's normal likelihoods from differences of the gradient, averaged over some
// points. It needs nothing of the model but which rows read which effects.
#pragma once

#include <vector>

#include "base/random.h"
#include "fit/transport.h"

namespace occam {

// How far a difference may go in each free coordinate. Those of bounded parameters are logarithms.
Vector coordinate_reach(const Prior& prior);

class TransportFitter {
 public:
  TransportFitter(const Posterior& posterior, const Executor& executor);

  // How many points are worth their cost.
  Index most_points() const;
  // Each row is a point in free coordinates. `axes` is a root of the leading ones' covariance.
  void fit(Transport& transport, const Matrix& points, const Matrix& axes, Random& random) const;

 private:
  // Effects of earlier blocks that one difference can serve, as no level's rows read two of them.
  // Each comes with the levels that it touches.
  struct Neighbour {
    Index parameter;
    Indices levels;
  };
  using Colour = std::vector<Neighbour>;
  using Entries = std::vector<Eigen::Triplet<double>>;
  class Probes;

  std::vector<Colour> colour_neighbours(Index block, const LevelRows& rows) const;
  Entries couple_globals(const Probes& probes, const Indices& globals, const Matrix& axes) const;
  Entries couple_neighbours(const Probes& probes, Index block) const;
  NormalLikelihood fit_block(Probes probes, Index block, const Matrix& axes, Random& random) const;

  const Posterior& posterior_;
  const Executor& executor_;
  std::vector<bool> in_root_;  // the parameters that set some effects' spread
  std::vector<std::vector<Colour>> colours_;
};

}  // namespace occam
