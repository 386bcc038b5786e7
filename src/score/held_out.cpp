#include "score/held_out.h"

#include "linalg/triangle.h"
#include "model/densities.h"
#include "model/row_densities.h"

namespace occam {
namespace {

Block student_t_deviance(const Block& error, const Block& variance, double df) {
  const Block scale = variance.sqrt();
  const RowDensities densities(error.size(), [&](Tape& tape, Term x) {
    return log_density("student t",
                       {x, tape.constant(df), tape.constant(0), tape.data(scale.data())});
  });
  return -2 * densities.values(error.matrix(), Executor::serial());
}

}  // namespace

HeldOutScores score_held_out(const Family& family, const Outcomes& outcomes,
                             const HeldOut& held_out, Predictive predictive, Index rank) {
  const Block error = outcomes.y - family.link().mean(held_out.eta);
  HeldOutScores scores{{}, outcomes.weight * error.square()};
  if (predictive == Predictive::student) {
    // Each row of positive weight is one copy, so they all leave the same number behind.
    const double df = held_out.copies.minCoeff() - static_cast<double>(rank);
    const Block variance = held_out.loss / df * (outcomes.weight.inverse() + held_out.eta_variance);
    scores.deviance = student_t_deviance(error, variance, df);
    clear_ignored(outcomes, scores.deviance);
  } else if (family.distribution().has_dispersion()) {
    scores.deviance = family.deviance(outcomes, family.fixed_terms(outcomes), held_out.eta,
                                      family.dispersion(held_out.loss, held_out.copies));
  } else {
    scores.deviance = family.deviance(outcomes, family.fixed_terms(outcomes), held_out.eta, 1.0);
  }
  clear_ignored(outcomes, scores.squared_error);
  return scores;
}

Deletion delete_each_row(const Family& family, const Rows& rows, const Fit& fit,
                         const Matrix& inverse, Information kind) {
  const Outcomes& outcomes = rows.outcomes;
  Deletion deletion;
  const Block& eta = deletion.eta = rows.predictor(fit.solution.coefficients);
  const Derivatives at = family.derivatives(outcomes, eta, kind);
  const Block eta_variance = row_variances(rows.x, inverse);

  HeldOut& held_out = deletion.held_out;
  deletion.leverage = at.information * eta_variance;
  held_out.eta_variance = eta_variance / (1 - deletion.leverage);
  held_out.eta = eta - at.score * held_out.eta_variance;
  const Block gain = at.score.square() * held_out.eta_variance;
  held_out.loss = fit.loss - family.loss(outcomes, eta) - gain;
  held_out.copies = fit.copies - family.copies(outcomes);
  deletion.influence = gain * (1 / family.dispersion(fit.loss, fit.copies));
  return deletion;
}

}  // namespace occam
