#pragma once

#include "base/types.h"

namespace occam {

// A score as the sum of a value for each row.
struct Total {
  double estimate;
  double standard_error;  // from the spread of the values; NaN for fewer than two
};

Total total(ConstVectorRef pointwise);

struct Summary {
  double mean;
  double sd;
  double lower;
  double upper;
};

// Interpolated as R's quantile() does it. `values` is rearranged.
double quantile(Vector& values, double probability);

// The limits hold the central `level` of the values.
Summary summarise(Vector values, double level);

// The sum of squared distances from `centre`.
double sum_of_squares(ConstVectorRef values, double centre);

}  // namespace occam
