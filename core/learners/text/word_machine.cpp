#include "core/learners/text/word_machine.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/learners/text/dual_descent.h"
#include "core/learners/text/linear_term.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace thymus {
namespace {

using CountedTerms = std::span<const std::shared_ptr<const PresenceTerm>>;

constexpr double machineCost = 0.6;
constexpr double machineTolerance = 0.1;
/// A feature's mass is its inverse document frequency to this power.
constexpr double idfPower = 0.6;
/// Added to a feature's divergence from the class shares, so that none is scaled to nothing.
constexpr double leastDivergence = 0.1;
/// How many rows at the class shares are added to each feature's counts.
constexpr double backOffRows = 2;
/// The mean squared length of a row, which up to three columns share.
constexpr double squaredRowLength = 1.47;
constexpr std::size_t heldOutParts = 4;
/// Brings the scores into the range of the other terms.
constexpr float machineScale = 2;

constexpr std::size_t noPart = SIZE_MAX;

/// The machine for all rows but those of one part.
class MachineFit {
public:
    MachineFit(const DataView& view, CountedTerms counted, std::span<const std::size_t> parts, std::size_t leftOut,
               const RunContext& context)
        : m_view(view), m_classWeights(view.classCount())
    {
        for (RowIndex row = 0; row < view.rowCount(); ++row) {
            if (leftOut != noPart && parts[row] == leftOut) {
                m_leftOut.push_back(row);
            } else if (view.weights()[row] > 0) {
                m_rows.push_back(row);
                m_classWeights[view.labels()[row]] += view.weights()[row];
            }
        }
        m_squaredLengths.resize(m_rows.size());
        for (const auto& term : counted) {
            context.throwIfStopped();
            scaleFeatures(*term);
            scaleRows(squaredRowLength / static_cast<double>(std::min<std::size_t>(counted.size(), 3)), context);
        }
        m_solution = solveDual({view, m_rows, m_groups, m_squaredLengths, machineCost}, machineTolerance, context);
    }

    void scoreLeftOut(Matrix& scores) const;
    void addTerms(CountedTerms counted, TermGroup& machine);

private:
    void scaleFeatures(const PresenceTerm& term);
    void scaleRows(double meanSquaredLength, const RunContext& context);
    std::size_t standIn(std::size_t c) const { return m_classWeights[c] > 0 ? c : argMax(m_classWeights); }

    const DataView& m_view;
    std::vector<RowIndex> m_rows;
    std::vector<RowIndex> m_leftOut;
    std::vector<double> m_classWeights;
    std::vector<ScaledFeatures> m_groups;
    std::vector<std::vector<float>> m_masses;
    std::vector<float> m_squaredLengths;
    LinearWeights m_solution;
};

// With counts n(c) of a feature and class shares s(c):
//   p(c) = (n(c) + 2 s(c)) / (n + 2),   mass = idf^0.6,   scale = sqrt(mass) × (sqrt(2 KL(p, s)) + 0.1).
void MachineFit::scaleFeatures(const PresenceTerm& term)
{
    const ColumnView cells = m_view.predictor(term.predictors().front());
    Matrix counts = term.counts().byClass;
    std::vector<std::uint32_t> rowCounts = term.rowsWithFeature();
    for (const RowIndex row : m_leftOut) {
        const Code label = m_view.labels()[row];
        const double weight = m_view.weights()[row];
        for (const FeatureId feature : sparseRow(cells, row).features) {
            counts(feature, label) -= weight;
            --rowCounts[feature];
        }
    }
    const double total = std::accumulate(m_classWeights.begin(), m_classWeights.end(), 0.0);
    const std::size_t leastRows = cells.attribute().features->leastRows();
    const auto texts = static_cast<double>(m_view.rowCount() - m_leftOut.size());
    std::vector<float> massOfRowCount(m_view.rowCount() + 1);
    std::vector<float> squares(counts.rows());
    std::vector<float>& masses = m_masses.emplace_back(counts.rows());
    for (std::size_t feature = 0; feature < counts.rows(); ++feature) {
        if (rowCounts[feature] < leastRows || m_rows.empty())
            continue;
        float& mass = massOfRowCount[rowCounts[feature]];
        if (mass == 0)
            mass = static_cast<float>(std::pow(std::log((1 + texts) / (1 + rowCounts[feature])) + 1, idfPower));
        // p(c) / s(c) = (1 + n(c) / (2 s(c))) × 2 / (n + 2), whose first factor is 1 for most classes.
        double count = backOffRows;
        double sum = 0;
        for (std::size_t c = 0; c < counts.columns(); ++c) {
            if (const double own = counts(feature, c); own > 0 && m_classWeights[c] > 0) {
                const double added = backOffRows * m_classWeights[c] / total;
                count += own;
                sum += (own + added) * std::log(1 + own / added);
            }
        }
        const double divergence = std::max(0.0, sum / count + std::log(backOffRows / count));
        masses[feature] = mass;
        squares[feature] = static_cast<float>(mass * std::pow(std::sqrt(2 * divergence) + leastDivergence, 2));
    }
    m_groups.push_back({cells, std::move(squares), std::vector<float>(m_view.rowCount())});
}

// A row's values are divided by the square root of its masses, and then the whole column is scaled to its share.
void MachineFit::scaleRows(double meanSquaredLength, const RunContext& context)
{
    ScaledFeatures& group = m_groups.back();
    const std::vector<float>& masses = m_masses.back();
    std::vector<float> squaredLengths(m_view.rowCount());
    for (std::size_t row = 0; row < m_view.rowCount(); ++row) {
        context.throwIfStopped();
        float mass = 0;
        float square = 0;
        for (const FeatureId feature : sparseRow(group.cells, row).features) {
            mass += masses[feature];
            square += group.squares[feature];
        }
        group.rowScales[row] = mass > 0 ? 1 / std::sqrt(mass) : 0;
        squaredLengths[row] = mass > 0 ? square / mass : 0;
    }
    double sum = 0;
    double filled = 0;
    for (const RowIndex row : m_rows) {
        sum += squaredLengths[row];
        filled += squaredLengths[row] > 0 ? 1 : 0;
    }
    const auto factor = static_cast<float>(sum > 0 ? meanSquaredLength * filled / sum : 0);
    for (float& square : group.squares)
        square *= factor;
    for (std::size_t place = 0; place < m_rows.size(); ++place)
        m_squaredLengths[place] += factor * squaredLengths[m_rows[place]];
}

/// Only those that `scores` has a row for.
void MachineFit::scoreLeftOut(Matrix& scores) const
{
    const std::size_t classes = scores.columns();
    for (const RowIndex row : m_leftOut) {
        if (row >= scores.rows())
            break;
        std::vector<double> sums = m_solution.intercepts;
        for (std::size_t group = 0; group < m_groups.size(); ++group) {
            const float rowScale = m_groups[group].rowScales[row];
            for (const FeatureId feature : sparseRow(m_groups[group].cells, row).features) {
                const float* weights = &m_solution.weights[group][feature * classes];
                for (std::size_t c = 0; c < classes; ++c)
                    sums[c] += rowScale * weights[c];
            }
        }
        for (std::size_t c = 0; c < classes; ++c)
            scores(row, c) = machineScale * sums[standIn(c)];
    }
}

void MachineFit::addTerms(CountedTerms counted, TermGroup& machine)
{
    for (std::size_t c = 0; c < m_classWeights.size(); ++c)
        machine.intercepts.push_back(machineScale * m_solution.intercepts[standIn(c)]);
    for (std::size_t group = 0; group < m_groups.size(); ++group) {
        for (float& weight : m_solution.weights[group])
            weight *= machineScale;
        machine.terms.push_back(std::make_shared<LinearTerm>(counted[group]->predictors().front(),
                                                             m_solution.weights[group], std::move(m_masses[group]),
                                                             m_classWeights));
    }
}

/// Each row's part, or `noPart`. The probes take turns, except that rows with the same texts share a part.
std::vector<std::size_t> partsOfRows(const DataView& rows, CountedTerms counted, std::size_t probeCount,
                                     std::size_t partCount)
{
    std::vector<std::size_t> parts(rows.rowCount(), noPart);
    std::unordered_map<std::uint64_t, std::size_t> partOfTexts;
    for (std::size_t row = 0; row < rows.rowCount(); ++row) {
        std::uint64_t texts = 0;
        bool hasText = false;
        for (const auto& term : counted) {
            const ColumnView cells = rows.predictor(term->predictors().front());
            texts = texts * 0x9E37'79B9'7F4A'7C15 + cells.column().sparse().textCodes[cells.rows()[row]];
            hasText |= !cells.isMissing(row);
        }
        if (!hasText)
            parts[row] = row < probeCount ? row % partCount : noPart;
        else if (row < probeCount)
            parts[row] = partOfTexts.try_emplace(texts, partOfTexts.size() % partCount).first->second;
        else if (const auto found = partOfTexts.find(texts); found != partOfTexts.end())
            parts[row] = found->second;
    }
    return parts;
}

} // namespace

TermGroup fitWordMachine(const DataView& rows, CountedTerms counted, std::size_t probeCount, const RunContext& context)
{
    // Few probes among many rows can all be left out at once, unless they have many copies.
    std::size_t partCount = blockCount(probeCount * heldOutParts, rows.rowCount());
    std::vector<std::size_t> parts = partsOfRows(rows, counted, probeCount, partCount);
    const std::size_t leftOut = parts.size() - std::ranges::count(parts, noPart);
    if (3 * leftOut > partCount * rows.rowCount()) {
        partCount = heldOutParts;
        parts = partsOfRows(rows, counted, probeCount, partCount);
    }

    TermGroup machine{phrase("(SVM of all words)"), {}, {}, {}};
    const auto scores = std::make_shared<Matrix>(probeCount, rows.classCount());
    parallelFor(partCount + 1, [&](std::size_t item) {
        MachineFit fit(rows, counted, parts, item == 0 ? noPart : item - 1, context.child(item));
        if (item == 0)
            fit.addTerms(counted, machine);
        else
            fit.scoreLeftOut(*scores);
    });
    machine.heldOut = [scores](std::size_t begin, std::size_t end, float* evidence, std::size_t stride) {
        for (std::size_t row = begin; row < end; ++row) {
            for (std::size_t c = 0; c < scores->columns(); ++c)
                evidence[c * stride + row - begin] = static_cast<float>((*scores)(row, c));
        }
    };
    return machine;
}

} // namespace thymus
