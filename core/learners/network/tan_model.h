#pragma once

#include "core/binning/binning.h"
#include "core/learners/model.h"

namespace thymus {

struct TanNode {
    std::size_t predictor = 0;
    Binning binning;
    /// An earlier node.
    std::optional<std::size_t> parent = {};
    /// P(bin | parent's bin, class) as [parent's bin][bin][class].
    std::vector<double> table = {};
};

/// score(c) = ln P(c) + the sum of ln P(x_j | x_parent, c). Missing cells are summed out exactly.
class TanModel : public Model {
public:
    /// No table has less, so that a few entries can be multiplied safely.
    static constexpr double leastChance = 1e-30;

    TanModel(std::vector<double> logPrior, std::vector<TanNode> nodes);
    static ModelPtr load(const Json& state, const std::shared_ptr<const Schema>& schema);

    void logScores(const DataView& rows, std::span<double> scores) const override;
    /// A line for each cell whose parent is known, and one for each group of cells that hang on a missing one.
    std::optional<Explanation> explain(const DataView& rows, std::size_t row) const override;
    bool describe(ModelFormulas& formulas) const override;
    std::string kind() const override { return "tan"; }
    Json state() const override;

private:
    class Gaps;
    /// By node and row.
    using Bins = std::vector<std::vector<Code>>;

    Bins binsOf(const DataView& rows) const;
    /// The parent's bin, or 0 if there is no parent.
    Code givenBin(const Bins& bins, std::size_t node, std::size_t row) const;
    /// Where the classes of one entry start in a node's table.
    std::size_t entry(std::size_t node, std::size_t given, std::size_t bin) const;

    std::vector<double> m_logPrior;
    std::vector<TanNode> m_nodes;
    std::vector<std::vector<double>> m_logTables;
};

} // namespace thymus
