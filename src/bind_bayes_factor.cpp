#include "convert.h"
#include "score/bayes_factor.h"

using namespace occam;

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_log_bayes_factor(SEXP bic0, SEXP bic1) {
  return r::map(log_bayes_factor, bic0, bic1);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_bic_from_squares(SEXP squares, SEXP k, SEXP n) {
  return r::map(bic_from_squares, squares, k, n);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_log_pearson_factor(SEXP f, SEXP df1, SEXP df2) {
  return r::map(log_pearson_factor, f, df1, df2);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_log_sellke_bound(SEXP log_p) { return r::map(log_sellke_bound, log_p); }
