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

double quantile(Vector& values, double probability) {
  const double place = probability * static_cast<double>(values.size() - 1);
  double* const below = values.data() + static_cast<Index>(place);
  double* const end = values.data() + values.size();
  std::nth_element(values.data(), below, end);
  const double share = place - std::floor(place);
  const double above = share > 0 ? *std::min_element(below + 1, end) : *below;
  return above == *below ? above : (1 - share) * *below + share * above;
}

Summary summarise(Vector values, double level) {
  const double mean = values.mean();
  if (values.hasNaN()) return {kNaN, kNaN, kNaN, kNaN};
  const auto last = static_cast<double>(values.size() - 1);
  const double sd = std::sqrt(sum_of_squares(values, mean) / last);
  const double lower = quantile(values, (1 - level) / 2);
  return {mean, sd, lower, quantile(values, (1 + level) / 2)};
}

Total total(ConstVectorRef pointwise) {
  const auto n = static_cast<double>(pointwise.size());
  const double sum = simd::kernels().sum(pointwise.data(), pointwise.size());
  return {sum, std::sqrt(sum_of_squares(pointwise, sum / n) * n / (n - 1))};
}

}  // namespace occam
