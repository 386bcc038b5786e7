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

Total total(ConstVectorRef pointwise) {
  const auto n = static_cast<double>(pointwise.size());
  const double sum = simd::kernels().sum(pointwise.data(), pointwise.size());
  return {sum, std::sqrt(sum_of_squares(pointwise, sum / n) * n / (n - 1))};
}

}  // namespace occam
