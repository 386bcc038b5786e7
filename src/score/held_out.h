// Scores rows under fits that did not see them, and gets those fits without refitting.
#pragma once

#include "base/types.h"
#include "distributions/family.h"
#include "model/fit.h"
#include "model/linear_model.h"

namespace occam {

enum class Predictive {
  plug_in,  // the family's density at the training estimates
  student,  // least squares only: allows for the error in those estimates
};

// For each row, what the fit without that row says.
struct HeldOut {
  Block eta;
  Block eta_variance;  // at a dispersion of 1
  Block loss;          // of the training rows
  Block copies;        // how many observations the training rows stand for
};

struct HeldOutScores {
  Block deviance;
  Block squared_error;  // weighted
};

HeldOutScores score_held_out(const Family& family, const Outcomes& outcomes,
                             const HeldOut& held_out, Predictive predictive, Index rank);

// One Newton step from the full fit. It is exact for least squares.
struct Deletion {
  Block eta;  // of the full fit
  HeldOut held_out;
  Block leverage;
  Block influence;  // the step's squared length in standard errors
};

// `inverse` is R^-1 for the fit's information, of the given kind.
Deletion delete_each_row(const Family& family, const Rows& rows, const Fit& fit,
                         const Matrix& inverse, Information kind);

}  // namespace occam
