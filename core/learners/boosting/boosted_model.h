#pragma once

#include "core/learners/boosting/boosting_run.h"

namespace thymus {

/// Turns a row's votes into log scores, sharpness × ln(share of the votes + floor), which keeps their order.
/// Deep trees vote in shares that are nearly probabilities already; stumps need a much greater sharpness.
struct VoteCalibration {
    double sharpness = 1;
    double floor = 0.02;

    void toScores(std::span<double> votes) const;

    /// The values under which the held-out rows of these runs are likeliest.
    static VoteCalibration fit(std::span<const BoostingRun> runs, const DataView& training);
};

/// A single member gives its own probabilities and explanations.
ModelPtr makeBoostedModel(std::vector<BoostedMember> members, VoteCalibration calibration, BoostingEnd end);
ModelPtr loadBoostedModel(const Json& state, const std::shared_ptr<const Schema>& schema);

} // namespace thymus
