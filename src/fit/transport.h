// Coordinates in which a hierarchy's posterior is nearly a standard normal in its group effects,
// whatever the other parameters are.
//
// Each level's likelihood is approximated by a normal one. With the prior, that gives the effects a
// normal distribution given the parameters before them, and its standard deviates are what is
// sampled (Tan, 2021; Osmundsen, Kleppe and Liesenfeld, 2021). A level with few data is thus
// non-centred, and one with many centred. The approximation only affects the sampler's speed.
#pragma once

#include <Eigen/SparseCore>
#include <memory>
#include <vector>

#include "fit/target.h"
#include "model/posterior.h"

namespace occam {

// The likelihood of a block's effects u, with those of later blocks integrated out, as
// precision * (u' (score - coupling (x - centre)) - u' information u / 2) for the parameters x.
struct NormalLikelihood {
  // The variance, 1 / precision, is linear in the squares of some parameters, such as sigma.
  struct ScaleShare {
    Index parameter;
    double reference;
    double share;
  };

  Matrix information;  // each level's, column by column in its row
  Vector score;
  Eigen::SparseMatrix<double, Eigen::RowMajor> coupling;
  Vector centre;
  std::vector<ScaleShare> scales;
};

class Transport {
 public:
  // It starts with no likelihood, which is the non-centred form.
  Transport(const Posterior& posterior, const Executor& executor);

  // Of the posterior's free coordinates with deviates in place of the effects of the blocks from
  // `first` on. With the Jacobian, so that its integral is the evidence.
  Target target(Index first = 0) const;
  // To the free coordinates, and back.
  Vector to_free(Vector deviates) const;
  Vector from_free(Vector free, Index first = 0) const;

  void set_likelihood(Index block, NormalLikelihood likelihood);

 private:
  struct Stage {
    NormalLikelihood likelihood;
    Program forward;  // gives the effects, and then the log density of the deviates
    Program inverse;
  };

  // The programs read the parameters on their own scale, and then the deviates and the scores.
  Index effect_count() const { return posterior_.size() - posterior_.prior().globals(); }
  const EffectPlaces& places(Index block) const {
    return posterior_.prior().joint().effects[block].places;
  }
  Vector inputs_from(const Vector& free) const;
  void set_scores(Index block, Vector& inputs) const;
  double run_forward(Index first, Vector& free, Vector& inputs) const;
  double log_density(Index first, Vector free, Vector& gradient) const;

  const Posterior& posterior_;
  const Executor& executor_;
  std::vector<std::unique_ptr<Stage>> stages_;
};

}  // namespace occam
