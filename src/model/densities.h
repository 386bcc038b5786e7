// Every log density, as a tape expression, so that its derivatives by every argument come with it.
// Formulas, alist() models, priors and other packages' fits all use these. The GLM kernels of
// distributions/ are specialisations, which a test holds equal to them.
#pragma once

#include <string>
#include <vector>

#include "model/tape.h"

namespace occam {

bool is_distribution(const std::string& name);

// The log density of x = arguments[0], whose parameters follow it. x lies in its support.
Term log_density(const std::string& distribution, const std::vector<Term>& arguments);

// Takes the same arguments, and ignores x.
Term expectation(const std::string& distribution, const std::vector<Term>& arguments);

}  // namespace occam
