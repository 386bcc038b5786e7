#include <algorithm>

#include "convert.h"
#include "study/columns.h"

using namespace occam;

// The largest absolute value of each double variable, or NaN if it has any that is not finite.
// Other variables give NaN if they have missing values, and otherwise 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_magnitudes(Rcpp::List variables, SEXP runtime) {
  Rcpp::NumericVector result(variables.size(), 1.0);
  std::vector<Eigen::Map<Vector>> reals;
  Indices positions;
  for (R_xlen_t j = 0; j < variables.size(); ++j) {
    SEXP x = variables[j];
    if (TYPEOF(x) == REALSXP) {
      reals.push_back(r::vector_view(x));
      positions.push_back(j);
    } else if (TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP) {
      const int* end = INTEGER(x) + Rf_xlength(x);
      if (std::find<const int*>(INTEGER(x), end, NA_INTEGER) != end) result[j] = kNaN;
    }
  }
  const Vector largest = magnitudes(reals, r::executor_from(runtime));
  for (Index k = 0; k < largest.size(); ++k) result[positions[k]] = largest[k];
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_model_matrix(SEXP design, SEXP runtime) {
  const Design columns = r::design_from(design);
  Rcpp::NumericMatrix result(
      Rcpp::no_init(static_cast<int>(columns.rows()), static_cast<int>(columns.cols())));
  auto values = r::matrix_view(result);
  write_model_matrix(columns, r::executor_from(runtime), values);
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_column_sds(SEXP design, SEXP runtime) {
  const Design columns = r::design_from(design);
  r::require(columns.rows() > 0, "some rows");
  return r::to_r(column_sds(columns, r::executor_from(runtime)));
}
