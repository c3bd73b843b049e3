#include "core/base/text.h"
#include "core/formula/model_formulas.h"
#include "core/learners/network/tan_model.h"

#include <algorithm>

namespace thymus {
namespace {

/// What the cells below a missing node say about each of its bins, for one class: exp(top) × share.
struct BelowGap {
    Formula top;
    std::vector<Formula> shares;

    /// `logs` has the messages of the node's children for each bin.
    BelowGap(FormulaGraph& graph, const std::vector<std::vector<Formula>>& logs) : shares(logs.size())
    {
        std::ranges::transform(logs, shares.begin(),
                               [&](const auto& messages) { return graph.combine(Operation::Sum, messages); });
        top = graph.combine(Operation::Greatest, shares);
        for (Formula& share : shares)
            share = smallExp(share - top);
    }

    /// ln of the sum over the bins of `chanceOf(bin)` × what the cells below say.
    Formula summedOut(const std::function<Formula(std::size_t)>& chanceOf) const
    {
        std::vector<Formula> parts(shares.size());
        for (std::size_t bin = 0; bin < parts.size(); ++bin)
            parts[bin] = chanceOf(bin) * shares[bin];
        return top + applied(Operation::Log, top.graph().combine(Operation::Sum, std::move(parts)));
    }
};

/// `numberOf` the axis's bin, or `ifMissing`.
Formula byBin(const CodeFormula& axis, double ifMissing, const std::function<double(std::size_t)>& numberOf)
{
    std::vector<double> numbers(axis.codes.size());
    std::ranges::transform(axis.codes, numbers.begin(),
                           [&](Code bin) { return bin == missingCode ? ifMissing : numberOf(bin); });
    return lookedUp(std::move(numbers), axis.place);
}

} // namespace

bool TanModel::describe(ModelFormulas& formulas) const
{
    FormulaGraph& graph = formulas.graph();
    const auto isMissing = [](const CodeFormula& axis) {
        return axis.satisfies([](Code bin) { return bin == missingCode; });
    };
    std::vector<CodeFormula> bins;
    const auto parentBins = [&](const TanNode& node) {
        return node.parent ? bins[*node.parent] : CodeFormula{graph.constant(0), {0}};
    };
    formulas.addPrior(m_logPrior);
    for (std::size_t index = 0; index < m_nodes.size(); ++index) {
        const TanNode& node = m_nodes[index];
        const PredictorFormula& predictor = formulas.predictors[node.predictor];
        bins.push_back(predictor.binned(node.binning));
        formulas.addTable(
            predictor.name, {parentBins(node), bins.back()}, [&](std::span<const Code> at, std::size_t c) {
                return std::min(at[0], at[1]) == missingCode ? 0 : m_logTables[index][entry(index, at[0], at[1]) + c];
            });
    }

    // As in `Gaps`, messages go up from the leaves. They count where a missing node has a known parent.
    formulas.add(phrase("missing cells"), [&](std::size_t c) {
        std::vector<std::vector<std::vector<Formula>>> messages(m_nodes.size());
        std::vector<Formula> gaps;
        for (std::size_t index = m_nodes.size(); index-- > 0;) {
            const TanNode& node = m_nodes[index];
            std::optional<BelowGap> below;
            if (!messages[index].empty()) {
                below.emplace(graph, messages[index]);
                const Formula summed = below->summedOut([&](std::size_t bin) {
                    return byBin(parentBins(node), 1,
                                 [&](std::size_t given) { return node.table[entry(index, given, bin) + c]; });
                });
                const Formula ownGap = ifElse(isMissing(bins[index]), summed, graph.constant(0));
                gaps.push_back(ifElse(isMissing(parentBins(node)), 0, ownGap));
            }
            if (!node.parent)
                continue;
            messages[*node.parent].resize(m_nodes[*node.parent].binning.binCount());
            for (std::size_t given = 0; given < messages[*node.parent].size(); ++given) {
                const auto at = [&](std::size_t bin) { return entry(index, given, bin) + c; };
                const auto chanceOf = [&](std::size_t bin) { return graph.constant(node.table[at(bin)]); };
                const Formula known =
                    byBin(bins[index], 0, [&](std::size_t bin) { return m_logTables[index][at(bin)]; });
                messages[*node.parent][given].push_back(
                    below ? ifElse(isMissing(bins[index]), below->summedOut(chanceOf), known) : known);
            }
        }
        return graph.combine(Operation::Sum, std::move(gaps));
    });
    return true;
}

} // namespace thymus
