#include "study/overfitting.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "fit/direct_sampler.h"
#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"
#include "model/linear_likelihood.h"
#include "score/criteria.h"
#include "score/dic.h"
#include "score/predictive.h"

namespace occam {
namespace {

constexpr Index kDraws = 1000;

// Welford's running mean and sum of squares, and Chan's rule for merging two.
struct Moments {
  double count = 0;
  Eigen::ArrayXd mean;
  Eigen::ArrayXd squares;

  explicit Moments(Index size) : mean(Eigen::ArrayXd::Zero(size)), squares(mean) {}
  void add(const Eigen::ArrayXd& values, double copies = 1) {
    count += copies;
    squares += (values - mean).square() * (copies * (1 - copies / count));
    mean += (values - mean) * (copies / count);
  }
  void merge(const Moments& other) {
    add(other.mean, other.count);
    squares += other.squares;
  }
};

// One task's work space. The models are nested, so one triangle serves them all.
class Experiment {
 public:
  Experiment(const OverfittingDesign& design, Seed seed, const Executor& executor)
      : design_(design),
        executor_(executor),
        random_(seed),
        cols_(design.coefficients.size() + 1),
        buffer_(design.rows, cols_ + 1),
        train_(cols_ + 1, executor),
        test_(cols_ + 1, executor),
        penalised_(train_),
        results_(Eigen::ArrayXd::Zero(kMeasures * cols_ * design.prior_sds.size())) {}

  const Eigen::ArrayXd& run() {
    executor_.checkpoint();
    const bool sampled = design_.waic || design_.loo || (design_.dic && !design_.sigma);
    draw_sample(train_, sampled);
    draw_sample(test_, false);
    double* result = results_.data();
    for (Index p = 0; p < design_.prior_sds.size(); ++p) {
      const double prior_sd = design_.prior_sds[p];
      for (Index size = 1; size <= cols_; ++size, result += kMeasures) {
        score_at_mode(size, prior_sd, result);
        if (sampled) score_draws(size, prior_sd, result);
      }
    }
    return results_;
  }

 private:
  void draw_sample(StreamingQr& qr, bool keep) {
    const Index rows = design_.rows;
    const simd::Tile tile = buffer_.tile(simd::padded(rows));
    std::fill_n(tile.col(0), rows, 1.0);
    for (Index j = 0; j <= cols_; ++j) {
      if (j > 0) random_.fill_normal(tile.col(j), rows);
      std::fill(tile.col(j) + rows, tile.col(j) + tile.rows, 0.0);
    }
    double* const y = tile.col(cols_);
    simd::kernels().affine(y, design_.noise_sd, 0, tile.rows, y);
    for (Index j = 1; j < cols_; ++j)
      simd::kernels().add_scaled(tile.col(j), design_.coefficients[j - 1], tile.rows, y);
    if (keep)
      data_ = Eigen::Map<Matrix, 0, Eigen::OuterStride<>>(tile.data, rows, tile.cols,
                                                          Eigen::OuterStride<>(tile.stride));
    qr.reset();
    qr.absorb(tile);
  }

  // A normal prior on the slopes is a ridge penalty.
  void penalise(double sigma, double prior_sd) {
    roots_ = Vector::Constant(cols_, sigma / prior_sd);
    roots_[0] = 0;
    penalised_ = train_;
    if (prior_sd < kInfinity) penalised_.absorb_diagonal(roots_);
    if (design_.dic)
      inverse_ = invert_upper(penalised_.triangle().topLeftCorner(cols_, cols_), executor_);
  }

  double loss(const StreamingQr& sample) const {
    return residual_squares(sample.triangle(), beta_);
  }

  void solve(Index size) {
    const Matrix& triangle = penalised_.triangle();
    beta_ = solve_upper(triangle.topLeftCorner(size, size), triangle.col(cols_).head(size));
  }

  void score_at_mode(Index size, double prior_sd, double* result) {
    const auto rows = static_cast<double>(design_.rows);
    double variance = std::pow(design_.sigma.value_or(0), 2);
    if (design_.sigma) {
      if (size == 1) penalise(*design_.sigma, prior_sd);
      solve(size);
    }
    // Otherwise the coefficients and sigma are each the best for the other in turn.
    constexpr double kTolerance = 1e-10;
    for (double before = -1; !design_.sigma && variance - before > kTolerance * variance;) {
      before = variance;
      penalise(std::sqrt(variance), prior_sd);
      solve(size);
      variance = loss(train_) / rows;
    }
    if (variance != term_variance_) term_ = family_.dispersion_term(term_variance_ = variance);
    result[kTrain] = loss(train_) / variance + rows * term_;
    result[kTest] = loss(test_) / variance + rows * term_;
    result[kAic] =
        result[kTrain] + aic_penalty(static_cast<double>(size + (design_.sigma ? 0 : 1)));
    // With sigma known the posterior is normal, and pD is the trace of the hat matrix.
    if (design_.dic && design_.sigma) {
      result[kDic] =
          result[kTrain] + 2 * effective_df(inverse_.topLeftCorner(size, size), roots_.head(size));
    }
  }

  void score_draws(Index size, double prior_sd, double* result) {
    // A known sigma is a weight.
    const Vector weights = Vector::Constant(design_.rows, std::pow(design_.sigma.value_or(1), -2));
    std::vector<Column> columns(1);
    LinearLayout layout{Indices(size), {}};
    std::iota(layout.coefficients.begin(), layout.coefficients.end(), 0);
    std::vector<ParameterPrior> priors(size, {"flat", {}});
    for (Index j = 1; j < size; ++j) {
      columns.push_back({Multiplicand::of_reals(data_.col(j).data())});
      if (prior_sd < kInfinity) priors[j] = {"normal", {0, prior_sd}};
    }
    if (!design_.sigma) {
      layout.scale = size;
      priors.push_back({"flat", {}, 0});
    }
    const LinearModel model({design_.rows, nullptr, columns},
                            {data_.col(cols_).data(), weights.data()}, family_);
    const Posterior posterior(std::make_shared<LinearLikelihood>(model, layout, executor_),
                              Prior(priors));
    const Matrix draws =
        DirectSampler::make(posterior, Vector::Constant(posterior.size(), design_.noise_sd),
                            executor_)
            ->draw(kDraws, {random_()});
    const Likelihood& likelihood = posterior.likelihood();
    if (design_.dic && !design_.sigma) {
      const Vector at_mean = likelihood.margins_over(draws.colwise().mean(), executor_).by_row;
      result[kDic] = dic(likelihood.margins_over(draws, executor_), at_mean, {kDraws}).estimate();
    }
    const auto score = [&](Correction correction) {
      return predictive_scores(*likelihood.over(draws), correction, Vector::Ones(design_.rows), {},
                               {kDraws}, executor_)
          .pointwise.sum();
    };
    if (design_.waic) result[kWaic] = score(Correction::waic);
    if (design_.loo) result[kLoo] = score(Correction::psis);
  }

  const OverfittingDesign& design_;
  const Executor& executor_;
  const Family family_{"gaussian", "identity"};
  Random random_;
  Index cols_;
  simd::TileBuffer buffer_;
  StreamingQr train_;
  StreamingQr test_;
  StreamingQr penalised_;
  Matrix data_;
  Matrix inverse_;
  Vector roots_;
  Vector beta_;
  double term_variance_ = -1;
  double term_ = 0;
  Eigen::ArrayXd results_;
};

}  // namespace

OverfittingResults simulate_overfitting(const OverfittingDesign& design, Index replicates,
                                        Seed seed, const Executor& executor) {
  const Index size = kMeasures * (design.coefficients.size() + 1) * design.prior_sds.size();
  const Index tasks = std::min<Index>(replicates, 100);
  std::vector<Moments> parts(tasks, Moments(size));
  executor.run(tasks, 100 * static_cast<double>(replicates * size * design.rows), [&](Index task) {
    Experiment experiment(design, seed.child(task), executor);
    Moments moments(size);
    for (Index left = Range::share(replicates, task, tasks).size(); left > 0; --left)
      moments.add(experiment.run());
    parts[task] = moments;
  });
  for (Index task = 1; task < tasks; ++task) parts.front().merge(parts[task]);
  return {parts.front().mean, (parts.front().squares / static_cast<double>(replicates - 1)).sqrt()};
}

}  // namespace occam
