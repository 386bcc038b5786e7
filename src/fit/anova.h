// Sums of squares in one error stratum: the contrast scores of one within-subject term, regressed
// on the between-subject columns.
#pragma once

#include <optional>

#include "base/executor.h"
#include "base/types.h"
#include "fit/cell_means.h"

namespace occam {

class Stratum {
 public:
  // `scores` has a row for each subject. Subjects with the same between-subject values share a
  // profile, and `columns` has a row for each profile.
  Stratum(ConstMatrixRef scores, const Codes& profiles, ConstMatrixRef columns,
          const Executor& executor);

  // The first column that the ones before it explain, if any.
  std::optional<Index> aliased_column() const;

  double error_squares() const { return error_.trace(); }
  // Of Greenhouse and Geisser: 1 under sphericity, and at least 1 / (number of scores).
  double epsilon() const;

  // What the `effect` columns explain beyond the `given` ones.
  double effect_squares(const Indices& effect, const Indices& given) const;

 private:
  const Executor& executor_;
  Index profiles_;
  Index cols_;
  Matrix triangle_;  // of the columns beside the profiles' mean scores, weighted by their sizes
  Matrix error_;     // the residuals' sums of squares and products
};

}  // namespace occam
