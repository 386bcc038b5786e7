// The normalising constant of a posterior of one or two parameters, by quadrature.
#pragma once

#include <optional>

#include "base/executor.h"
#include "fit/mode.h"
#include "model/posterior.h"

namespace occam {

constexpr Index kMostGridParameters = 2;

// Its logarithm, from a grid about the only peak. Empty if the sums do not settle to six digits, as
// where the density has a kink, a cliff or a heavy tail.
std::optional<double> integrate_on_grid(const Posterior& posterior, const Mode& peak,
                                        const Executor& executor);

}  // namespace occam
