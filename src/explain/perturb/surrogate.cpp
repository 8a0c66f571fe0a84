#include "explain/perturb/surrogate.h"

#include <Eigen/Cholesky>
#include <numeric>

#include "learn/departures/isolation_forest.h"

namespace telltale {
namespace {

using Rows = std::vector<Eigen::Index>;

constexpr double kRidge = 0.5;
constexpr size_t kVotingTrees = 32;
/// A tree votes against a point that it isolates in under this share of the usual depth.
constexpr float kShallow = 0.6F;
/// One pair of perturbations in this many tests the fit.
constexpr Eigen::Index kPairsPerTest = 5;

/// A column for each perturbation: 1 where a part is there.
struct Perturbations {
  Eigen::MatrixXd present;
  Eigen::VectorXd evidence;
};

/// Each is followed by its opposite, which cancels most of the noise that parts make by acting
/// together. Some hide nearly all, or a behaviour that recurs would never be seen to matter.
Perturbations perturb(Eigen::Index parts, Eigen::Index count, Random& random,
                      const EvidenceWithout& evidence_without) {
  Eigen::MatrixXd present(parts, count);
  Matrix hidden(parts, count);
  for (Eigen::Index i = 0; i < count; ++i) {
    const double share = 0.1 + 0.4 * random.uniform();
    for (Eigen::Index part = 0; part < parts; ++part) {
      hidden.row(i)[part] = i % 2 == 0 ? random.uniform() < share : hidden.row(i - 1)[part] == 0;
      present(part, i) = 1 - hidden.row(i)[part];
    }
  }
  return {std::move(present), Eigen::VectorXd::Map(evidence_without(hidden).data(), count)};
}

/// The points go down side by side, which hides the wait for each node and needs no branch.
void add_votes(const Tree& tree, const Matrix& points, std::span<const size_t> which,
               std::span<size_t> votes) {
  std::vector<uint32_t> at(which.size());
  for (uint32_t moved = 1; moved != 0;) {
    moved = 0;
    for (size_t i = 0; i < at.size(); ++i) {
      const TreeNode& node = tree[at[i]];
      moved |= node.left;
      at[i] = std::max(at[i], node.child_for(points.row(which[i])) * !node.is_leaf());
    }
  }
  for (size_t i = 0; i < at.size(); ++i) votes[which[i]] += -tree[at[i]].value < kShallow;
}

/// The perturbations that most trees find ordinary, given how much they hid (Algorithm 3).
Rows vote_out_outliers(const Perturbations& made, uint64_t seed) {
  Matrix points(2);
  for (Eigen::Index i = 0; i < made.evidence.size(); ++i) {
    points.append(std::array{static_cast<float>(made.present.col(i).mean()),
                             static_cast<float>(made.evidence(i))});
  }
  std::vector<size_t> votes(points.rows());
  std::vector<size_t> undecided(points.rows());
  std::iota(undecided.begin(), undecided.end(), 0);
  for (size_t voted = 1; !undecided.empty(); ++voted) {
    add_votes(fit_isolation_tree(points, seed++), points, undecided, votes);
    std::erase_if(undecided, [&](size_t i) {
      return 2 * votes[i] > kVotingTrees || 2 * (voted - votes[i]) >= kVotingTrees;
    });
  }
  Rows kept;
  for (size_t i = 0; i < votes.size(); ++i) {
    if (2 * votes[i] <= kVotingTrees) kept.push_back(static_cast<Eigen::Index>(i));
  }
  return kept;
}

struct Ridge {
  /// (XᵀX + λI)⁻¹Xᵀy on centred data, so that the intercept goes free.
  Ridge(const Perturbations& made, const Rows& rows) {
    Eigen::MatrixXd x = made.present(Eigen::all, rows);
    const Eigen::VectorXd y = made.evidence(rows);
    const Eigen::VectorXd centre = x.rowwise().mean();
    x.colwise() -= centre;
    Eigen::MatrixXd gram = kRidge * Eigen::MatrixXd::Identity(x.rows(), x.rows());
    gram.selfadjointView<Eigen::Lower>().rankUpdate(x);
    weights = gram.llt().solve(x * y);
    intercept = y.mean() - centre.dot(weights);
  }

  double explained_share(const Perturbations& made, const Rows& rows) const {
    double errors = 0;
    for (const Eigen::Index i : rows) {
      errors += std::pow(made.evidence(i) - intercept - made.present.col(i).dot(weights), 2);
    }
    const Eigen::VectorXd y = made.evidence(rows);
    const double variation = (y.array() - y.mean()).square().sum();
    return variation > 1e-12 ? 1 - errors / variation : kMissing;
  }

  Eigen::VectorXd weights;
  double intercept;
};

}  // namespace

Surrogate fit_surrogate(size_t parts, size_t perturbations, bool drop_outliers, Random& random,
                        const EvidenceWithout& evidence_without) {
  const Perturbations made =
      perturb(static_cast<Eigen::Index>(parts), static_cast<Eigen::Index>(perturbations), random,
              evidence_without);
  const uint64_t seed = random.bits();
  Rows kept = drop_outliers ? vote_out_outliers(made, seed) : Rows();
  if (2 * kept.size() < perturbations) {  // What most perturbations do is no outlier.
    kept.resize(perturbations);
    std::iota(kept.begin(), kept.end(), 0);
  }

  Rows learned;
  Rows tested;
  for (const Eigen::Index i : kept) (i / 2 % kPairsPerTest == 0 ? tested : learned).push_back(i);
  const Eigen::VectorXd weights = Ridge(made, kept).weights;
  return {{weights.begin(), weights.end()},
          Ridge(made, learned).explained_share(made, tested),
          perturbations,
          perturbations - kept.size()};
}

}  // namespace telltale
