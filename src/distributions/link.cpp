#include "distributions/link.h"

#include <cmath>
#include <stdexcept>

#include "distributions/special.h"
#include "simd/blocks.h"

namespace occam {
namespace {

constexpr double kLargestExponent = 700;

Block clamp(const Block& eta, double low, double high) { return eta.max(low).min(high); }
Block log_odds(const Block& mean) { return simd::log(mean / (1 - mean)); }

class Identity : public Link {
  Block rough_predictor(const Block& mean) const override { return mean; }
  Block mean(const Block& eta) const override { return eta; }
  Mean expand(const Block& eta) const override { return {eta, 1 - eta, Block::Ones(eta.size())}; }
  Block relative_curvature(const Block& eta, const Mean&) const override {
    return Block::Zero(eta.size());
  }
};

class Log : public Link {
  Block rough_predictor(const Block& mean) const override { return simd::log(mean); }
  Block mean(const Block& eta) const override { return simd::exp(eta); }
  Mean expand(const Block& eta) const override {
    const Block value = simd::exp(eta.max(-kLargestExponent));
    return {value, 1 - value, value};
  }
  Block relative_curvature(const Block& eta, const Mean&) const override {
    return Block::Ones(eta.size());
  }
  LogChances log_chances(const Block& eta) const override {
    return {eta, simd::log1p(-simd::exp(eta))};
  }
};

class Inverse : public Link {
  Block rough_predictor(const Block& mean) const override { return mean.inverse(); }
  Mean expand(const Block& eta) const override {
    const Block value = eta.inverse();
    return {value, 1 - value, -value.square()};
  }
  Block relative_curvature(const Block&, const Mean& mean) const override {
    return -2 * mean.value;
  }
};

class SquareRoot : public Link {
  Block rough_predictor(const Block& mean) const override { return mean.sqrt(); }
  Mean expand(const Block& eta) const override {
    const Block value = (eta < 0).select(kNaN, eta.square());
    return {value, 1 - value, 2 * eta};
  }
  Block relative_curvature(const Block& eta, const Mean&) const override { return eta.inverse(); }
};

class Logit : public Link {
  Block rough_predictor(const Block& mean) const override { return log_odds(mean); }
  Mean expand(const Block& eta) const override {
    const Index n = eta.size();
    const Block clamped = clamp(eta, -kLargestExponent, kLargestExponent);
    Mean mean{Block(n), Block(n), Block(n)};
    simd::kernels().logistic(clamped.data(), n, mean.value.data(), mean.complement.data());
    mean.slope = mean.value * mean.complement;
    return mean;
  }
  Block relative_curvature(const Block&, const Mean& mean) const override {
    return mean.complement - mean.value;
  }
  Block binomial_loss(const Block& eta, const Block& y, const Block& weight) const override {
    Block loss(eta.size());
    simd::kernels().logistic_loss(eta.data(), y.data(), weight.data(), eta.size(), loss.data());
    return loss;
  }
};

class Probit : public Link {
  static Block clamped(const Block& eta) { return clamp(eta, -37, 37); }

  Block rough_predictor(const Block& mean) const override { return log_odds(mean) / 1.65; }
  Mean expand(const Block& eta) const override {
    const Block z = clamped(eta);
    const Block tail = (-z.abs()).unaryExpr(&normal_cdf);
    return {(z < 0).select(tail, 1 - tail), (z < 0).select(1 - tail, tail),
            simd::exp(-0.5 * z.square()) / std::sqrt(2 * kPi)};
  }
  Block relative_curvature(const Block& eta, const Mean&) const override { return -clamped(eta); }
  LogChances log_chances(const Block& eta) const override {
    const Block tail = (-eta.abs()).unaryExpr(&log_normal_cdf);
    const Block bulk = simd::log1p(-simd::exp(tail));
    return {(eta < 0).select(tail, bulk), (eta < 0).select(bulk, tail)};
  }
};

class Cauchit : public Link {
  static double cdf(double eta) { return std::atan2(1.0, -eta) / kPi; }

  Block rough_predictor(const Block& mean) const override { return log_odds(mean); }
  Mean expand(const Block& eta) const override {
    return {eta.unaryExpr(&cdf), (-eta).unaryExpr(&cdf), (kPi * (1 + eta.square())).inverse()};
  }
  Block relative_curvature(const Block& eta, const Mean& mean) const override {
    return -2 * kPi * eta * mean.slope;
  }
};

class ComplementaryLogLog : public Link {
  static Block hazard(const Block& eta) {
    return simd::exp(clamp(eta, -kLargestExponent, std::log(kLargestExponent)));
  }
  static double chance(double hazard) { return -std::expm1(-hazard); }

  Block rough_predictor(const Block& mean) const override { return simd::log(-simd::log1p(-mean)); }
  Mean expand(const Block& eta) const override {
    const Block rate = hazard(eta);
    const Block survival = simd::exp(-rate);
    return {rate.unaryExpr(&chance), survival, rate * survival};
  }
  Block relative_curvature(const Block& eta, const Mean&) const override { return 1 - hazard(eta); }
  LogChances log_chances(const Block& eta) const override {
    const Block rate = simd::exp(eta);
    return {(eta < -kLargestExponent).select(eta, simd::log(rate.unaryExpr(&chance))), -rate};
  }
};

template <class Kind>
const Link& instance() {
  static const Kind link{};
  return link;
}

}  // namespace

Block Link::binomial_loss(const Block& eta, const Block& y, const Block& weight) const {
  const LogChances logs = log_chances(eta);
  return -2 * weight * simd::mix(y, logs.success, logs.failure);
}

Link::LogChances Link::log_chances(const Block& eta) const {
  const Mean mean = expand(eta);
  return {simd::log(mean.value), simd::log(mean.complement)};
}

const Link& find_link(const std::string& name) {
  if (name == "identity") return instance<Identity>();
  if (name == "log") return instance<Log>();
  if (name == "inverse") return instance<Inverse>();
  if (name == "sqrt") return instance<SquareRoot>();
  if (name == "logit") return instance<Logit>();
  if (name == "probit") return instance<Probit>();
  if (name == "cauchit") return instance<Cauchit>();
  if (name == "cloglog") return instance<ComplementaryLogLog>();
  throw std::invalid_argument("There is no link called " + name + ".");
}

}  // namespace occam
