#include <array>
#include <string>

#include "convert.h"
#include "distributions/test_statistics.h"
#include "score/association.h"
#include "score/bayes_factor.h"
#include "score/t_test.h"

using namespace occam;

namespace {

// Like r::map(), for long vectors that the user may want to stop. `f` gives `width` results, in a
// row.
template <class Function, class... Vectors>
Rcpp::NumericMatrix map_statistics(Function f, Index width, SEXP runtime, SEXP first,
                                   Vectors... others) {
  constexpr double kWorkOfEach = 1e4;
  const Index size = r::vector_view(first).size();
  r::require(((r::vector_view(others).size() == size) && ...), "vectors of one length");
  Matrix results(size, width);
  const auto fill = [&](const auto*... values) {
    r::executor_from(runtime).run(
        divide_up(size, kBlockRows), kWorkOfEach * static_cast<double>(size), [&](Index block) {
          Function own = f;
          for (Index i = block * kBlockRows; i < std::min(size, (block + 1) * kBlockRows); ++i) {
            results.row(i) = own(values[i]...);
          }
        });
  };
  fill(REAL(first), REAL(others)...);
  return r::matrix_to_r(results);
}

Eigen::RowVector2d limits_of(Interval interval) { return {interval.lower, interval.upper}; }

}  // namespace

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

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_t_noncentrality(SEXP t, SEXP df, double level, SEXP runtime) {
  const auto limits = [level](double statistic, double error_df) {
    return limits_of(t_noncentrality(statistic, error_df, level));
  };
  return map_statistics(limits, 2, runtime, t, df);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_f_noncentrality(SEXP f, SEXP df1, SEXP df2, double level, SEXP runtime) {
  const auto limits = [level](double statistic, double df, double error_df) {
    return limits_of(f_noncentrality(statistic, df, error_df, level));
  };
  return map_statistics(limits, 2, runtime, f, df1, df2);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_log_t_factor(SEXP t, SEXP df, SEXP information, double scale, int side,
                                      SEXP runtime) {
  const auto factor = [side, rule = GRule(scale, 1)](double statistic, double error_df,
                                                     double size) mutable {
    return Eigen::Matrix<double, 1, 1>(log_t_factor(statistic, error_df, size, side, rule));
  };
  return map_statistics(factor, 1, runtime, t, df, information);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_critical_t_squared(SEXP log_factors, double df, double information,
                                            double scale) {
  GRule rule(scale, 1);
  return r::map(
      [&](double log_factor) { return critical_t_squared(log_factor, df, information, rule); },
      log_factors);
}

// Of the first `count` rows of two columns.
// [[Rcpp::export(rng = false)]]
double core_fisher_z(SEXP pairs, int count) {
  const auto x = r::matrix_view(pairs);
  r::require(x.cols() == 2 && count >= 1 && count <= x.rows(), "so many pairs");
  return fisher_z(x.col(0).head(count), x.col(1).head(count));
}

// [[Rcpp::export(rng = false)]]
double core_log_correlation_factor(double z, double n, double scale, int side) {
  return log_correlation_factor(z, n, scale, side);
}

// [[Rcpp::export(rng = false)]]
double core_log_table_factor(SEXP counts, std::string fixed, double concentration) {
  constexpr std::array kNames{"total", "rows", "columns", "none"};
  return log_table_factor(r::matrix_view(counts), r::enum_from<FixedCounts>(fixed, kNames),
                          concentration);
}
