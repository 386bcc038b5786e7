#include "convert.h"
#include "score/bayes_factor.h"

using namespace occam;

namespace {

// Applies `f` to double vectors of one length, element by element.
template <class Function, class... Vectors>
Rcpp::NumericVector map(Function f, SEXP first, Vectors... others) {
  const Index size = r::vector_view(first).size();
  r::require(((r::vector_view(others).size() == size) && ...), "vectors of one length");
  Rcpp::NumericVector result(size);
  for (Index i = 0; i < size; ++i) result[i] = f(REAL(first)[i], REAL(others)[i]...);
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_log_bayes_factor(SEXP bic0, SEXP bic1) {
  return map(log_bayes_factor, bic0, bic1);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_bic_from_squares(SEXP squares, SEXP k, SEXP n) {
  return map(bic_from_squares, squares, k, n);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_log_pearson_factor(SEXP f, SEXP df1, SEXP df2) {
  return map(log_pearson_factor, f, df1, df2);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_log_sellke_bound(SEXP log_p) { return map(log_sellke_bound, log_p); }
