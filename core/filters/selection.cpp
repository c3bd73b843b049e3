#include "core/filters/selection.h"

#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/formula/model_formulas.h"
#include "core/math/contingency.h"
#include "core/math/information.h"
#include "core/math/ratio.h"
#include "core/relevance/relief.h"
#include "core/relevance/stepwise.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

using SelectMethod = SelectOptions::Method;

class FittedSelection : public FittedFilter {
public:
    FittedSelection(std::vector<std::size_t> kept, ColumnRanking ranking)
        : m_kept(std::move(kept)), m_ranking(std::move(ranking))
    {
    }

    DataView apply(const DataView& rows) const override { return rows.selectPredictors(m_kept); }
    std::vector<std::size_t> sourcesOf(std::size_t output) const override { return {m_kept[output]}; }
    ColumnRanking ranking() const override { return m_ranking; }
    void describe(ModelFormulas& formulas) const override { formulas.select(m_kept); }
    std::string kind() const override { return "selection"; }
    Json state() const override { return {{"kept", m_kept}}; }

private:
    std::vector<std::size_t> m_kept;
    ColumnRanking m_ranking;
};

struct SelectionOutcome {
    std::vector<double> scores;
    /// Best first.
    std::vector<std::size_t> chosen = {};
};

/// As in WEKA, each class's missing cells are shared among the bins in proportion to the bins' sizes.
std::vector<double> countedScores(BinnedColumns columns, SelectMethod method)
{
    const std::vector<double> classes = columns.rows.classWeights();
    for (Matrix& counts : columns.counts) {
        const std::vector<double> sizes = rowTotals(counts);
        const std::vector<double> known = columnTotals(counts);
        const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
        for (std::size_t bin = 0; bin < sizes.size(); ++bin) {
            for (std::size_t label = 0; label < classes.size(); ++label)
                counts(bin, label) += std::max(0.0, classes[label] - known[label]) * ratioOrZero(sizes[bin], total);
        }
    }
    if (method != SelectMethod::ChiSquared)
        return method == SelectMethod::GainRatio ? gainRatioWeights(columns) : informationWeights(columns);
    std::vector<double> scores(columns.size());
    std::ranges::transform(columns.counts, scores.begin(),
                           [](const Matrix& counts) { return chiSquaredTest(counts).statistic; });
    return scores;
}

SelectionOutcome judgeColumns(const DataView& rows, const SelectOptions& options, const RunContext& context)
{
    const std::size_t limit = options.top > 0 ? options.top : rows.predictorCount();
    SelectionOutcome outcome;
    if (options.method == SelectMethod::Relief) {
        outcome.scores = reliefWeights(rows, {}, context);
    } else {
        const BinnedColumns columns(rows, fitBinnings(rows, {CutMethod::MdlByValues}, context), context);
        outcome.scores = countedScores(columns, options.method);
        if (options.method == SelectMethod::Cfs) {
            outcome.chosen = cfsSubset(columns, context);
        } else if (options.method == SelectMethod::Forward) {
            outcome.chosen = forwardSelection(columns, limit, context);
        } else if (options.method == SelectMethod::Backward) {
            outcome.chosen = backwardElimination(columns, limit, context);
        }
    }
    if (!options.searches()) {
        outcome.chosen = byFallingScore(outcome.scores);
        std::erase_if(outcome.chosen,
                      [&](std::size_t place) { return options.top == 0 && outcome.scores[place] <= 0; });
    }
    outcome.chosen.resize(std::min(limit, outcome.chosen.size()));
    if (outcome.chosen.empty())
        outcome.chosen = {byFallingScore(outcome.scores).front()};
    return outcome;
}

StepReport selectionReport(const ColumnRanking& ranking, const SelectOptions& options)
{
    StepReport report{SelectOptions::id, ranking, options.scoreName(),
                      Table{.title = phrase("Ranking"),
                            .header = {phrase("Column"), phrase("Kept"), phrase("Rank"), options.scoreName()},
                            .textColumns = 2}};
    for (const RankedColumn& column : ranking) {
        report.table.rows.push_back({column.name, column.kept ? phrase("yes") : phrase("no"),
                                     std::to_string(report.table.rows.size() + 1), formatFixed(column.score, 4)});
    }
    if (options.searches())
        report.table.note = phrase("The search ranks the kept columns. The others follow by their information gain.");
    return report;
}

} // namespace

void SelectOptions::declare(Parameters& parameters)
{
    parameters.choice(method,
                      {"method", phrase("Method"),
                       phrase("The first four score each column. CFS and the two searches also leave out columns that "
                              "repeat others.")},
                      {{Method::None, "none", phrase("Keep every column")},
                       {Method::InfoGain, "infogain", phrase("Information gain")},
                       {Method::GainRatio, "gainratio", phrase("Gain ratio")},
                       {Method::ChiSquared, "chi2", phrase("Chi-squared")},
                       {Method::Relief, "relieff", phrase("ReliefF")},
                       {Method::Cfs, "cfs", phrase("Correlation-based (CFS)")},
                       {Method::Forward, "forward", phrase("Forward selection with naive Bayes")},
                       {Method::Backward, "backward", phrase("Backward elimination with naive Bayes")}});
    if (searches())
        top = 0;
    parameters.integer(top, {"top", phrase("Maximum columns"), phrase("With 0, the method decides."), "k"}, 0, 100'000);
}

std::string SelectOptions::scoreName() const
{
    return method == Method::GainRatio    ? phrase("Gain ratio")
           : method == Method::ChiSquared ? phrase("Chi-squared")
           : method == Method::Relief     ? phrase("ReliefF weight")
                                          : phrase("Information gain");
}

FittedFilterPtr fitSelection(const StepInput& input)
{
    const auto options = optionsForAll<SelectOptions>(input.preparation);
    const std::vector<std::size_t> candidates = predictorsWhere(input.training, std::not_fn(&Attribute::isText));
    if (options.method == SelectMethod::None || candidates.empty())
        return nullptr;
    // ReliefF and the searches leave a row out, which its copies would defeat.
    const DataView rows = originalRows(input.training.selectPredictors(candidates).labelledRows());
    if (rows.rowCount() == 0)
        return nullptr;
    const SelectionOutcome outcome = judgeColumns(rows, options, input.context);

    std::vector<std::size_t> kept = predictorsWhere(input.training, &Attribute::isText);
    std::vector<bool> chosen(candidates.size());
    ColumnRanking ranking;
    for (const std::size_t place : outcome.chosen) {
        chosen[place] = true;
        kept.push_back(candidates[place]);
        ranking.push_back({rows.schema().predictors[place]->name, outcome.scores[place], true});
    }
    for (const std::size_t place : byFallingScore(outcome.scores)) {
        if (!chosen[place])
            ranking.push_back({rows.schema().predictors[place]->name, outcome.scores[place], false});
    }
    if (input.log != nullptr)
        input.log->reports.push_back(selectionReport(ranking, options));
    std::ranges::sort(kept);
    return std::make_shared<FittedSelection>(std::move(kept), std::move(ranking));
}

FittedFilterPtr loadSelection(const Json& state, const Schema& schema)
{
    return std::make_shared<FittedSelection>(storedPredictors(state.at("kept"), schema), ColumnRanking());
}

} // namespace thymus
