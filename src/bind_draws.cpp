// Scores and summaries of posterior draws.
#include <algorithm>
#include <array>
#include <string>

#include "convert_bayes.h"
#include "model/linear_draws.h"
#include "score/diagnostics.h"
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

// The whole matrix of draws by rows; or with each row's group, or NA, of draws by groups.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_source_matrix(SEXP source, SEXP groups, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  r::Source converted(source, executor);
  const LogLikSource& values = converted.log_lik();
  if (Rf_isNull(groups)) {
    Rcpp::NumericMatrix result = r::new_matrix(values.draws(), values.rows());
    tabulate(values, executor, r::matrix_view(result));
    return result;
  }
  Indices codes = r::counts_from(groups);
  r::require(length(codes) == values.rows(), "a group for each row");
  Index count = 0;
  for (Index& code : codes) count = std::max(count, code--);
  Rcpp::NumericMatrix result = r::new_matrix(values.draws(), count);
  sum_by_group(values, codes, executor, r::matrix_view(result));
  return result;
}

// A matrix of draws by rows, for a linear likelihood.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_predict_draws(SEXP likelihood, SEXP draws, bool means, SEXP runtime) {
  const LinearModel model =
      r::model_from(r::field(likelihood, "design"), r::field(likelihood, "family"));
  const auto values = r::matrix_view(draws);
  Rcpp::NumericMatrix result = r::new_matrix(values.rows(), model.rows());
  predict_draws(model, r::layout_from(likelihood, model, values.cols()), values, means,
                r::executor_from(runtime), r::matrix_view(result));
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_variance_dic(SEXP deviances, SEXP chains) {
  const auto values = r::vector_view(deviances);
  const VarianceDic result = variance_dic(values, r::chains_from(chains, values.size()));
  return Rcpp::List::create(Named("dbar") = result.mean_deviance.mean,
                            Named("penalty") = result.penalty,
                            Named("mcse") = result.monte_carlo_error,
                            Named("effective_draws") = result.mean_deviance.effective_draws);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_dic(SEXP margins, SEXP at_mean, SEXP influence, SEXP chains) {
  const Margins sums{r::vector_view(r::field(margins, "by_draw")),
                     r::vector_view(r::field(margins, "by_row"))};
  r::require(sums.by_row.size() == Rf_xlength(at_mean), "a value for each row");
  r::require(sums.by_draw.size() == Rf_xlength(influence), "a value for each draw");
  const Indices lengths = r::chains_from(chains, sums.by_draw.size());
  const Dic result = dic(sums, r::vector_view(at_mean), lengths);
  return Rcpp::List::create(
      Named("estimate") = result.estimate(), Named("penalty") = result.penalty(),
      Named("dbar") = result.mean_deviance.mean, Named("dhat") = result.deviance_at_mean,
      Named("mcse") = dic_error(sums, r::vector_view(influence), lengths),
      Named("effective_draws") = result.mean_deviance.effective_draws,
      Named("pointwise") = r::to_r(result.pointwise));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_predictive(SEXP source, std::string criterion, SEXP efficiencies, SEXP doubts,
                           SEXP chains, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  r::Source converted(source, executor);
  const LogLikSource& log_lik = converted.log_lik();
  const auto correction = r::enum_from<Correction>(criterion, std::array{"test", "waic", "loo"});
  const auto shares = r::vector_view(efficiencies);
  r::require(
      log_lik.draws() > 1 && (correction != Correction::psis ||
                              (shares.size() == log_lik.rows() && (shares.array() > 0).all())),
      "draws, and an efficiency for each row");
  const Doubts limits{Rf_asReal(r::field(doubts, "most_k")),
                      Rf_asReal(r::field(doubts, "least_efficiency")),
                      r::positions_from(r::field(doubts, "set_aside"), log_lik.rows())};
  const PredictiveScores scores = predictive_scores(
      log_lik, correction, shares, limits, r::chains_from(chains, log_lik.draws()), executor);
  return Rcpp::List::create(Named("fitted") = r::to_r(scores.fitted),
                            Named("pointwise") = r::to_r(scores.pointwise),
                            Named("pareto_k") = r::to_r(scores.pareto_k),
                            Named("doubtful") = r::positions_to_r(scores.doubtful),
                            Named("mcse") = scores.monte_carlo_error);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_diagnose(SEXP draws, SEXP chains, SEXP runtime) {
  const auto values = r::matrix_view(draws);
  r::require(values.allFinite(), "finite draws");
  return r::diagnostics_to_r(
      diagnose(values, r::chains_from(chains, values.rows()), r::executor_from(runtime)));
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
