#pragma once

#include "core/binning/binning.h"

namespace thymus {

/// The training rows' predictors as bins, with their counts by class: what the counting weightings start from.
struct BinnedColumns {
    BinnedColumns(DataView training, std::vector<Binning> columnBinnings, const RunContext& context);

    std::size_t size() const { return binnings.size(); }

    DataView rows;
    std::vector<Binning> binnings;
    /// For each predictor, row weights by bin and class.
    std::vector<Matrix> counts;
};

/// I(A; C) in bits. Skipped missing cells carry no information, so it is scaled by the share of known ones.
std::vector<double> informationWeights(const BinnedColumns& columns);

/// I(A; C) / H(A).
std::vector<double> gainRatioWeights(const BinnedColumns& columns);

/// CFS (Hall, 2000): 1 / sqrt(rank) in forward selection on the merit sum SU(j, C) / sqrt(k + 2 sum SU(i, j)).
/// Predictors that say nothing about the class come last.
std::vector<double> cfsWeights(const BinnedColumns& columns, const RunContext& context);
/// The set with the best merit in that search, with the locally predictive predictors, as in WEKA. It may be empty.
std::vector<std::size_t> cfsSubset(const BinnedColumns& columns, const RunContext& context);

/// CFW (Jiang, Zhang, Li and Wu, 2019): the logistic function of relevance less mean redundancy, where both are
/// mutual information over its mean.
std::vector<double> correlationFilterWeights(const BinnedColumns& columns, const RunContext& context);

/// Places in `scores`; equal ones keep their order.
std::vector<std::size_t> byFallingScore(std::span<const double> scores);

} // namespace thymus
