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
  // Each row is a point in free coordinates.
  void fit(Transport& transport, const Matrix& points, Random& random) const;

 private:
  // Earlier parameters that one difference can serve, as no level's rows read two of them. Each
  // comes with the levels that it touches.
  struct Neighbour {
    Index parameter;
    Indices levels;
  };
  using Colour = std::vector<Neighbour>;

  std::vector<Colour> colour_neighbours(Index block, const LevelRows& rows) const;
  NormalLikelihood fit_block(const Transport& transport, Index block, const Matrix& points,
                             Random& random) const;

  const Posterior& posterior_;
  const Executor& executor_;
  std::vector<bool> in_root_;  // the parameters that set some effects' spread
  std::vector<std::vector<Colour>> colours_;
};

}  // namespace occam
