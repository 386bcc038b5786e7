// The integral of a posterior's density. It is the marginal likelihood times the mass that the
// prior has where the model is defined, which is 1 unless the prior is truncated.
#pragma once

#include "base/executor.h"
#include "base/random.h"
#include "study/bayes_fit.h"

namespace occam {

enum class EvidenceMethod { closed_form, quadrature, bridge };

struct Evidence {
  EvidenceMethod method;
  LogEstimate log_evidence;
  bool reliable = true;  // false if it rests on draws that may not cover the posterior
};

// By the most exact method that applies. If that needs draws and `sample` has none, it makes
// `count`.
Evidence estimate_evidence(const Posterior& posterior, const Starts& starts, Sample sample,
                           Index count, Seed seed, const Executor& executor);

// The first half of each chain shapes a proposal, and the second is bridged to it. The error is NaN
// if they overlap too little.
LogEstimate bridge_to_proposal(const Posterior& posterior, const Sample& sample, Seed seed,
                               const Executor& executor);

}  // namespace occam
