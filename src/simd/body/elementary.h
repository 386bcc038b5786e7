// Elementary functions of a pack, good to about an ulp, with libm's results at the extremes.

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kLn2High = 0x1.62e42fp-1;  // short enough to multiply exactly by an exponent
constexpr double kLn2Low = 0x1.df473de6af279p-26;
constexpr double kSqrt2 = 1.4142135623730951;
// Adding this rounds to an integer, and leaves that integer in the low bits.
constexpr double kRounder = 0x1.8p52;

// (exp(r) - 1 - r) / r^2 = 1/2! + r/3! + ...
constexpr std::array<double, 12> kExpSeries = {
    1.0 / 2,     1.0 / 6,      1.0 / 24,      1.0 / 120,      1.0 / 720,       1.0 / 5040,
    1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800};
// (2 atanh(s) - 2s) / s^3 = 2/3 + 2s^2/5 + ...
constexpr std::array<double, 10> kAtanhSeries = {2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,  2.0 / 11,
                                                 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21};

// The even and odd powers run as two chains, which halves the latency.
template <std::size_t Terms>
OCCAM_INLINE Pack polynomial(Pack x, const std::array<double, Terms>& coefficients) {
  static_assert(Terms % 2 == 0);
  const Pack square = x * x;
  Pack even = broadcast(coefficients[Terms - 2]);
  Pack odd = broadcast(coefficients[Terms - 1]);
  OCCAM_UNROLL
  for (std::size_t i = Terms - 2; i > 0; i -= 2) {
    even = even * square + coefficients[i - 2];
    odd = odd * square + coefficients[i - 1];
  }
  return odd * x + even;
}

// 2^(k + extra), given k + kRounder.
OCCAM_INLINE Pack power_of_two(Pack rounded, std::uint64_t extra = 0) {
  return from_bits((to_bits(rounded) + (1023 + extra)) << 52);
}

// k + kRounder and exp(r), where x = k log(2) + r.
OCCAM_INLINE PackPair exp_reduced(Pack x) {
  x = x < -746.0 ? broadcast(-746.0) : x;
  const Pack rounded = x * 1.4426950408889634 + kRounder;
  const Pack k = rounded - kRounder;
  const Pack r = (x - k * kLn2High) - k * kLn2Low;
  return {rounded, 1.0 + (r + r * r * polynomial(r, kExpSeries))};
}

OCCAM_INLINE Pack exp_pack(Pack x) {
  const auto [rounded, exp_r] = exp_reduced(x > 710.0 ? broadcast(710.0) : x);
  // Scaling in two halves reaches the subnormal numbers and overflows only when it should.
  const Pack half = (rounded - kRounder) * 0.5 + kRounder;
  return exp_r * power_of_two(half) * power_of_two(rounded - half + kRounder);
}

// log(2^exponent * (1 + f)), for 1 + f between 1 / sqrt(2) and sqrt(2).
OCCAM_INLINE Pack log_reduced(Pack exponent, Pack f) {
  const Pack s = f / (2.0 + f);
  const Pack tail = s * s * polynomial(s * s, kAtanhSeries);
  return exponent * kLn2High + (f - (s * (f - tail) - exponent * kLn2Low));
}

OCCAM_INLINE Pack log_pack(Pack x) {
  const auto subnormal = x < std::numeric_limits<double>::min();
  const Bits bits = to_bits(subnormal ? x * 0x1p54 : x);
  const Pack biased = from_bits((bits >> 52) | to_bits(broadcast(0x1p52))) - 0x1p52;
  const Pack exponent = biased - (subnormal ? broadcast(1077.0) : broadcast(1023.0));
  const Pack mantissa = from_bits((bits << 12 >> 12) | to_bits(broadcast(1.0)));
  const auto high = mantissa > kSqrt2;
  Pack result =
      log_reduced(high ? exponent + 1.0 : exponent, (high ? mantissa * 0.5 : mantissa) - 1.0);
  result = x < kInf ? result : x;
  result = x == 0.0 ? broadcast(-kInf) : result;
  return x < 0.0 ? broadcast(std::numeric_limits<double>::quiet_NaN()) : result;
}

OCCAM_INLINE Pack log1p_pack(Pack x) {
  const Pack rounded = 1.0 + x;
  const Pack lost = (x - (rounded - 1.0)) / rounded;
  return log_pack(rounded) + (absolute(lost) < 1.0 ? lost : Pack{});
}

// The odds of the less likely outcome, from log odds.
OCCAM_INLINE Pack odds_pack(Pack x) {
  const auto [rounded, exp_r] = exp_reduced(-absolute(x));
  return exp_r * power_of_two(rounded, 100) * 0x1p-100;
}

OCCAM_INLINE Pack logistic_pack(Pack x, Pack odds) {
  return (x > 0.0 ? broadcast(1.0) : odds) / (1.0 + odds);
}

OCCAM_INLINE Pack complement_pack(Pack x, Pack odds) { return logistic_pack(-x, odds); }

// share * x, where no share of an infinity is 0.
OCCAM_INLINE Pack share_of(Pack share, Pack x) {
  const Pack finite = absolute(x) == kInf ? Pack{} : x;
  return share * (share == 0.0 ? finite : x);
}

OCCAM_INLINE Pack logistic_loss_pack(Pack x, Pack odds, Pack y, Pack weight) {
  // The odds lie in [0, 1], so log1p needs none of its general range reduction.
  const auto high = odds > kSqrt2 - 1.0;
  const Pack shared = log_reduced(high ? broadcast(1.0) : Pack{}, high ? odds * 0.5 - 0.5 : odds);
  const Pack wrong = x > 0.0 ? 1.0 - y : y;
  return (weight + weight) * (shared + (wrong == 0.0 ? Pack{} : wrong * absolute(x)));
}

OCCAM_INLINE Pack mix_pack(Pack share, Pack a, Pack b) {
  return share_of(share, a) + share_of(1.0 - share, b);
}
