// Scores and summaries of posterior draws.
#include <algorithm>
#include <string>

#include "convert_bayes.h"
#include "score/dic.h"
#include "score/pointwise.h"
#include "score/predictive.h"

using namespace occam;
using Rcpp::Named;

// [[Rcpp::export(rng = false)]]
Rcpp::List core_margins(SEXP source, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Margins sums = r::Source(source, executor).margins(executor);
  return Rcpp::List::create(Named("by_draw") = r::to_r(sums.by_draw),
                            Named("by_row") = r::to_r(sums.by_row));
}

// The whole matrix of draws by rows.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_source_matrix(SEXP source, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  r::Source converted(source, executor);
  const LogLikSource& values = converted.log_lik();
  Rcpp::NumericMatrix result(
      Rcpp::no_init(static_cast<int>(values.draws()), static_cast<int>(values.rows())));
  double* const out = result.begin();
  values.reduce<DrawSums>(executor, [&](DrawSums&, Index row, const double* own) {
    std::copy_n(own, values.draws(), out + row * values.draws());
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_dic(SEXP margins, SEXP at_mean, SEXP chains) {
  const Margins sums{r::vector_view(r::field(margins, "by_draw")),
                     r::vector_view(r::field(margins, "by_row"))};
  r::require(sums.by_row.size() == Rf_xlength(at_mean), "a value for each row");
  const Dic result =
      dic(sums, r::vector_view(at_mean), r::chains_from(chains, sums.by_draw.size()));
  return Rcpp::List::create(
      Named("estimate") = result.estimate(), Named("penalty") = result.penalty(),
      Named("dbar") = result.mean_deviance.mean, Named("dhat") = result.deviance_at_mean,
      Named("mcse") = result.monte_carlo_error(),
      Named("effective_draws") = result.mean_deviance.effective_draws,
      Named("pointwise") = r::to_r(result.pointwise));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_predictive(SEXP source, std::string criterion, SEXP efficiencies, double most_k,
                           SEXP chains, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  r::Source converted(source, executor);
  const LogLikSource& log_lik = converted.log_lik();
  const Correction correction = criterion == "loo"    ? Correction::psis
                                : criterion == "waic" ? Correction::waic
                                                      : Correction::none;
  const auto shares = r::vector_view(efficiencies);
  r::require(
      log_lik.draws() > 1 && (correction != Correction::psis ||
                              (shares.size() == log_lik.rows() && (shares.array() > 0).all())),
      "draws, and an efficiency for each row");
  const PredictiveScores scores = predictive_scores(
      log_lik, correction, shares, most_k, r::chains_from(chains, log_lik.draws()), executor);
  return Rcpp::List::create(
      Named("fitted") = r::to_r(scores.fitted), Named("pointwise") = r::to_r(scores.pointwise),
      Named("pareto_k") = r::to_r(scores.pareto_k), Named("mcse") = scores.monte_carlo_error);
}

// A row of mean, standard deviation and central interval for each column.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_summarise_columns(SEXP values, double level, SEXP runtime) {
  const auto columns = r::matrix_view(values);
  r::require(columns.rows() > 0 && level > 0 && level < 1, "some draws");
  Matrix result(columns.cols(), 4);
  r::executor_from(runtime).run(
      columns.cols(), 50 * static_cast<double>(columns.size()), [&](Index j) {
        const Summary summary = summarise(columns.col(j), level);
        result.row(j) << summary.mean, summary.sd, summary.lower, summary.upper;
      });
  return r::matrix_to_r(result);
}
