// What the JZS likelihood needs of one error stratum, under any choice of its terms.
#pragma once

#include <vector>

#include "base/executor.h"
#include "base/types.h"
#include "fit/anova.h"

namespace occam {

// An unbalanced stratum takes time as the cube of its columns.
constexpr Index kMostUnbalancedColumns = 1000;

// Independent directions in which an effect's estimate, scaled to the stratum's error variance tau,
// has the variance tau + sigma^2 information g.
struct Component {
  double df;
  double information;
  double squares;
};

// The coefficients that share one g: those of a term of factors, or of all the covariates.
struct SharedG {
  bool of_covariates = false;
  std::vector<Component> components;
  Vector information;  // of each of its rows in the stratum's `correlations`
};

// The likelihood is the product of the error's and each component's, but for a constant and the
// `correlations` between the estimates of different effects.
struct StratumModel {
  double error_df = 0;
  double error_squares = 0;
  double log_constant = 0;
  std::vector<SharedG> effects;  // the widest first, if they are correlated
  Matrix correlations;           // empty if there are none
  Matrix estimates;              // a row for each of those, and a column for each score

  // The log of the factor that the correlations add, where each row has the given variance.
  double log_coupling(double error_variance, const Vector& variances, Matrix& scratch) const;
};

class JzsStratum {
 public:
  struct Layout {
    bool has_grand_mean;  // then that is the first term, and its prior is flat
    Index subjects;
    double averaged;      // how many cells each of its scores averages over
    double observations;  // in all the strata
  };

  // The fit has full rank.
  JzsStratum(const StratumFit& fit, const std::vector<AnovaTerm>& terms, Layout layout,
             const Executor& executor);

  static bool is_balanced(const StratumFit& fit, const std::vector<AnovaTerm>& terms);

  // The first term is never included if it is the grand mean.
  StratumModel model(const std::vector<bool>& included, const Executor& executor) const;

  const Layout& layout() const { return layout_; }
  bool is_balanced() const { return balanced_; }
  double df() const { return df_; }

 private:
  StratumModel balanced_model(const std::vector<bool>& included) const;
  StratumModel unbalanced_model(const std::vector<bool>& included, const Executor& executor) const;

  Layout layout_;
  bool balanced_;
  Index scores_;  // that each subject gives
  double df_;     // of the error and all the effects
  double error_squares_;
  std::vector<bool> has_covariate_;  // for each term
  std::vector<SharedG> orthogonal_;  // for each term, if balanced
  // Otherwise, a triangle for the orthonormal contrasts beside the scores, and each term's columns.
  Matrix triangle_;
  std::vector<Indices> columns_;
};

}  // namespace occam
