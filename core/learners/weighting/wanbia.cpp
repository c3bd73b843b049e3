#include "core/learners/weighting/wanbia.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/learners/bayes/table_density.h"
#include "core/math/information.h"
#include "core/math/minimise.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// One term's evidence for some rows: row r's is line `lines[r]` of the table, and nothing for `missingCode`.
struct EvidenceLookup {
    std::size_t term = 0;
    Matrix table;
    Buffer<Code> lines;

    /// False if it gives all classes the same, so that its weight cannot matter.
    bool tellsClassesApart() const
    {
        for (std::size_t line = 0; line < table.rows(); ++line) {
            if (const auto [low, high] = std::ranges::minmax(table.row(line)); high - low > 1e-12)
                return true;
        }
        return false;
    }
};

EvidenceLookup lookUpEvidence(const BayesParts& model, std::size_t term, const DataView& rows)
{
    EvidenceLookup lookup{term, {}, Buffer<Code>(rows.rowCount())};
    if (const auto* binned = dynamic_cast<const TableDensity*>(model.terms[term].get())) {
        lookup.table = binned->evidence();
        binned->binning().apply(rows.predictor(binned->predictors().front()), lookup.lines);
    } else {
        lookup.table = Matrix(rows.rowCount(), rows.classCount());
        model.terms[term]->addEvidence(rows, 1, lookup.table.cells());
        std::iota(lookup.lines.begin(), lookup.lines.end(), 0);
    }
    return lookup;
}

/// Enough to pin the weights down, and fewer if curves, which need a line for each row, would fill the memory.
std::size_t likelihoodRowLimit(const BayesParts& model)
{
    const auto curves = std::ranges::count_if(
        model.terms, [](const TermPtr& term) { return dynamic_cast<const TableDensity*>(term.get()) == nullptr; });
    return std::clamp<std::size_t>(32'000'000 / (curves * model.prior.size() + 1), 2000, 100'000);
}

/// Minus the mean of ln P(y | x), as a function of the weights of the terms that matter.
class LikelihoodLoss {
public:
    LikelihoodLoss(const DataView& training, const BayesParts& model, const RunContext& context)
        : m_rows(sampleOfRows(training, likelihoodRowLimit(model), context.seed())),
          m_prior(model.prior),
          m_lookups(model.terms.size()),
          m_total(std::accumulate(m_rows.weights().begin(), m_rows.weights().end(), 1e-300))
    {
        parallelFor(m_lookups.size(), [&](std::size_t term) {
            context.throwIfStopped();
            m_lookups[term] = lookUpEvidence(model, term, m_rows);
        });
        std::erase_if(m_lookups, std::not_fn(&EvidenceLookup::tellsClassesApart));
    }

    std::size_t size() const { return m_lookups.size(); }

    /// A weight for each term of the model.
    template <class Number>
    std::vector<Number> spread(std::span<const double> point, std::size_t terms) const
    {
        std::vector<Number> weights(terms);
        for (std::size_t index = 0; index < size(); ++index)
            weights[m_lookups[index].term] = static_cast<Number>(point[index]);
        return weights;
    }

    double evaluate(std::span<const double> point, std::span<double> gradient, const RunContext& context) const
    {
        const std::size_t blockRows = std::clamp<std::size_t>(m_rows.rowCount() / 8, 32, 256);
        // The last column takes the loss.
        Matrix parts(blockCount(m_rows.rowCount(), blockRows), size() + 1);
        parallelBlocks(m_rows.rowCount(), blockRows, [&](std::size_t begin, std::size_t end) {
            context.throwIfStopped();
            addBlock(point, begin, end, parts.row(begin / blockRows));
        });
        const std::vector<double> sums = columnTotals(parts);
        std::copy_n(sums.begin(), size(), gradient.begin());
        return sums.back();
    }

private:
    template <class Visit>
    void forEachCell(const EvidenceLookup& lookup, std::size_t begin, Matrix& cells, Visit visit) const
    {
        for (std::size_t row = 0; row < cells.rows(); ++row) {
            if (const Code line = lookup.lines[begin + row]; line != missingCode) {
                for (std::size_t c = 0; c < cells.columns(); ++c)
                    visit(cells(row, c), lookup.table(line, c));
            }
        }
    }

    void addBlock(std::span<const double> point, std::size_t begin, std::size_t end, std::span<double> sums) const
    {
        Matrix cells(end - begin, m_prior.size());
        for (std::size_t row = 0; row < cells.rows(); ++row)
            std::ranges::copy(m_prior, cells.row(row).begin());
        for (std::size_t index = 0; index < size(); ++index) {
            forEachCell(m_lookups[index], begin, cells,
                        [weight = point[index]](double& score, double evidence) { score += weight * evidence; });
        }
        // Scores become residuals: posterior less truth.
        for (std::size_t row = 0; row < cells.rows(); ++row) {
            const Code label = m_rows.labels()[begin + row];
            const double share = m_rows.weights()[begin + row] / m_total;
            const double own = cells(row, label);
            sums.back() += share * (softmax(cells.row(row)) - own);
            cells(row, label) -= 1;
            for (double& residual : cells.row(row))
                residual *= share;
        }
        for (std::size_t index = 0; index < size(); ++index) {
            double slope = 0;
            forEachCell(m_lookups[index], begin, cells,
                        [&slope](double residual, double evidence) { slope += residual * evidence; });
            sums[index] = slope;
        }
    }

    DataView m_rows;
    std::vector<double> m_prior;
    std::vector<EvidenceLookup> m_lookups;
    double m_total;
};

TraceLayout likelihoodTraceLayout(double start)
{
    return {"step",
            phrase("Step"),
            phrase("Mean log likelihood"),
            phrase("The weights climb the slope of the training rows' likelihood until it levels off."),
            {{"log_likelihood", phrase("Weighted model")}},
            start,
            phrase("Plain naive Bayes")};
}

} // namespace

std::vector<double> likelihoodWeights(const DataView& training, const BayesParts& model, int maxSteps,
                                      const RunContext& context)
{
    const LikelihoodLoss loss(training, model, context);
    const std::size_t terms = model.terms.size();
    const std::vector<double> ones(loss.size(), 1.0);
    if (ones.empty())
        return std::vector<double>(terms);

    const auto onStep = [&](const Minimum& reached) {
        if (TraceRecorder* trace = context.trace()) {
            if (reached.steps == 0) {
                trace->begin(likelihoodTraceLayout(-reached.value));
                trace->addWeightNames(model.termNames());
            }
            trace->add({reached.steps, {-reached.value}, loss.spread<float>(reached.point, terms), {}, {}});
        }
        return !context.shouldWrapUp();
    };
    const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
        return loss.evaluate(point, gradient, context);
    };
    const Minimum best = minimise(objective, ones, {std::vector<double>(ones.size()), ones, maxSteps, 1e-7, onStep});
    return loss.spread<double>(best.point, terms);
}

} // namespace thymus
