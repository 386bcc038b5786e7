// The likelihood of a unit of rows with its own group effects integrated out, for each posterior
// draw (Merkle, Furr and Rabe-Hesketh, 2019). Effects that it shares with other rows stay as drawn.
#pragma once

#include "base/executor.h"
#include "model/nesting.h"
#include "study/bayes_refit.h"

namespace occam {

// Writes a matrix of draws by units. False if no affordable rule is accurate enough.
bool integrate_units(const Posterior& posterior, const Nesting& nesting, ConstMatrixRef draws,
                     const Executor& executor, MatrixRef out);

// The density of each of some rows given the others of its smallest group, whose effects are
// integrated out. It writes a matrix of draws by those rows, with NaN for any that has no such
// density.
void integrate_rows(const Posterior& posterior, const Indices& sorted_rows, Given given,
                    ConstMatrixRef draws, const Executor& executor, MatrixRef out);

// The rows that are alone in some group.
Indices lone_rows(const Posterior& posterior);

}  // namespace occam
