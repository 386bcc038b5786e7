#include "study/columns.h"

#include <algorithm>
#include <cmath>

#include "score/pointwise.h"
#include "simd/kernels.h"

namespace occam {

Vector magnitudes(const std::vector<Eigen::Map<Vector>>& variables, const Executor& executor) {
  double work = 0;
  for (const auto& variable : variables) work += 4 * static_cast<double>(variable.size());
  Vector result(length(variables));
  executor.run(length(variables), work, [&](Index j) {
    double least = 0;
    double greatest = 0;
    simd::kernels().extremes(variables[j].data(), variables[j].size(), &least, &greatest);
    result[j] = std::max(std::max(greatest, -least), 0.0);
  });
  return result;
}

void write_model_matrix(const Design& design, const Executor& executor, MatrixRef out) {
  executor.run(design.cols(), 4 * static_cast<double>(out.size()), [&](Index j) {
    design.read(j, {0, design.rows()}, 0, out.col(j).data());
  });
}

Vector column_sds(const Design& design, const Executor& executor) {
  Vector sds(design.cols());
  Vector values(design.rows());
  const auto df = static_cast<double>(std::max<Index>(design.rows() - 1, 1));
  for (Index j = 0; j < design.cols(); ++j) {
    executor.checkpoint();
    // Measured from its first value, a constant column has a variance of exactly 0.
    double first = 0;
    design.read(j, {0, 1}, 0, &first);
    design.read(j, {0, design.rows()}, first, values.data());
    sds[j] = std::sqrt(sum_of_squares(values, values.mean()) / df);
  }
  return sds;
}

}  // namespace occam
