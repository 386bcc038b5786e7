#include "score/pointwise.h"

#include <algorithm>
#include <cmath>

#include "simd/kernels.h"

namespace occam {

double sum_of_squares(ConstVectorRef values, double centre) {
  double squares = 0;
  Block deviations(kBlockRows);
  for (Index first = 0; first < values.size(); first += kBlockRows) {
    const Index count = std::min(kBlockRows, values.size() - first);
    simd::kernels().shift(values.data() + first, count, centre, deviations.data());
    squares += simd::kernels().dot(deviations.data(), deviations.data(), count);
  }
  return squares;
}

Summary summarise(Vector values, double level) {
  const double mean = values.mean();
  if (values.hasNaN()) return {kNaN, kNaN, kNaN, kNaN};
  const auto last = static_cast<double>(values.size() - 1);
  const double sd = std::sqrt(sum_of_squares(values, mean) / last);
  double* const end = values.data() + values.size();
  const auto quantile = [&](double share) {
    const double beyond = share * last - std::floor(share * last);
    double* const below = values.data() + static_cast<Index>(share * last);
    std::nth_element(values.data(), below, end);
    return beyond == 0 ? *below
                       : (1 - beyond) * *below + beyond * *std::min_element(below + 1, end);
  };
  return {mean, sd, quantile((1 - level) / 2), quantile((1 + level) / 2)};
}

Total total(ConstVectorRef pointwise) {
  const auto n = static_cast<double>(pointwise.size());
  const double sum = simd::kernels().sum(pointwise.data(), pointwise.size());
  return {sum, std::sqrt(sum_of_squares(pointwise, sum / n) * n / (n - 1))};
}

}  // namespace occam
