#include <algorithm>
#include <cmath>

#include "convert.h"
#include "linalg/products.h"
#include "score/pointwise.h"
#include "simd/kernels.h"

using namespace occam;

// The largest absolute value of each double variable, or NaN if it has any that is not finite.
// Other variables give NaN if they have missing values, and otherwise 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_magnitudes(Rcpp::List variables, SEXP runtime) {
  Rcpp::NumericVector result(variables.size(), 1.0);
  std::vector<std::pair<Eigen::Map<Vector>, double*>> reals;
  double work = 0;
  for (R_xlen_t j = 0; j < variables.size(); ++j) {
    SEXP x = variables[j];
    if (TYPEOF(x) == REALSXP) {
      reals.emplace_back(r::vector_view(x), &result[j]);
      work += 4 * static_cast<double>(Rf_xlength(x));
    } else if (TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP) {
      const int* end = INTEGER(x) + Rf_xlength(x);
      if (std::find<const int*>(INTEGER(x), end, NA_INTEGER) != end) result[j] = kNaN;
    }
  }
  r::executor_from(runtime).run(length(reals), work, [&](Index k) {
    double least = 0;
    double greatest = 0;
    simd::kernels().extremes(reals[k].first.data(), reals[k].first.size(), &least, &greatest);
    *reals[k].second = std::max(std::max(greatest, -least), 0.0);
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_model_matrix(SEXP design, SEXP runtime) {
  const Design columns = r::design_from(design);
  Rcpp::NumericMatrix result(
      Rcpp::no_init(static_cast<int>(columns.rows()), static_cast<int>(columns.cols())));
  auto values = r::matrix_view(result);
  r::executor_from(runtime).run(columns.cols(), 4 * static_cast<double>(values.size()),
                                [&](Index j) {
                                  columns.read(j, {0, columns.rows()}, 0, values.col(j).data());
                                });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_column_moments(SEXP design, SEXP runtime) {
  const Design columns = r::design_from(design);
  r::require(columns.rows() > 0, "some rows");
  Rcpp::NumericVector means(columns.cols());
  Rcpp::NumericVector sds(columns.cols());
  const Executor executor = r::executor_from(runtime);
  Vector values(columns.rows());
  const auto spare_rows = static_cast<double>(std::max<Index>(columns.rows() - 1, 1));
  for (Index j = 0; j < columns.cols(); ++j) {
    executor.checkpoint();
    // Measured from its first value, a constant column has no spread at all.
    double first = 0;
    columns.read(j, {0, 1}, 0, &first);
    columns.read(j, {0, columns.rows()}, first, values.data());
    means[j] = first + values.mean();
    sds[j] = std::sqrt(sum_of_squares(values, values.mean()) / spare_rows);
  }
  return Rcpp::List::create(Rcpp::Named("mean") = means, Rcpp::Named("sd") = sds);
}

// R's own product can't be interrupted.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_product(SEXP a, SEXP b, SEXP runtime) {
  r::require(r::matrix_view(a).cols() == r::matrix_view(b).rows(), "a coefficient for each column");
  return r::matrix_to_r(product(r::matrix_view(a), r::matrix_view(b), r::executor_from(runtime)));
}
