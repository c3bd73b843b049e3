#include "core/report/preparation_tables.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/eval/plan.h"
#include "core/filters/selection.h"
#include "core/learners/catalogue.h"

#include <algorithm>
#include <atomic>

namespace thymus {
namespace {

std::size_t missingCellCount(const DataView& rows)
{
    std::atomic<std::size_t> total = 0;
    parallelFor(rows.predictorCount(), [&](std::size_t predictor) {
        const ColumnView cells = rows.predictor(predictor);
        std::size_t count = 0;
        for (std::size_t row = 0; row < cells.size(); ++row)
            count += cells.isMissing(row) ? 1 : 0;
        total += count;
    });
    return total;
}

std::size_t numericPredictorCount(const DataView& rows)
{
    return std::ranges::count_if(rows.schema().predictors,
                                 [](const auto& attribute) { return attribute->isNumeric(); });
}

std::size_t predictorLabelCount(const DataView& rows)
{
    std::size_t count = 0;
    for (const auto& attribute : rows.schema().predictors)
        count += attribute->isNominal() ? attribute->labels.size() : 0;
    return count;
}

std::string ownSettingText(const std::vector<ParameterInfo>& parameters, const std::string& key)
{
    for (const ParameterInfo& parameter : parameters) {
        const auto choice = std::ranges::find(parameter.choices, parameter.value, &ParameterChoice::key);
        if (parameter.text.key.ends_with(key) && choice != parameter.choices.end())
            return choice->label;
    }
    return phrase("The model's own method");
}

} // namespace

Table preparationEffectTable(const PreparedTable& table)
{
    constexpr std::size_t mostClasses = 50;
    Table effect{phrase("Effect"), {phrase("Count"), phrase("Before"), phrase("After")}};
    const auto addCount = [&](const std::string& name, const std::function<std::size_t(const DataView&)>& count) {
        effect.rows.push_back({name, std::to_string(count(table.before)), std::to_string(count(table.after))});
    };
    addCount(phrase("Rows"), &DataView::rowCount);
    addCount(phrase("Predictors"), &DataView::predictorCount);
    addCount(phrase("Missing cells"), missingCellCount);
    addCount(phrase("Numeric predictors"), numericPredictorCount);
    addCount(phrase("Labels and ranges"), predictorLabelCount);
    const std::vector<double> before = table.before.classWeights();
    const std::vector<double> after = table.after.classWeights();
    for (std::size_t label = 0; table.hasClass && label < std::min(before.size(), mostClasses); ++label) {
        effect.rows.push_back({phrase("Class %1", table.before.schema().classes()[label]),
                               formatFixed(before[label], 0), formatFixed(after[label], 0)});
    }
    return effect;
}

Table ownSettingsTable(const PreparedTable& table, const std::vector<Spec>& learners)
{
    Table settings{.title = phrase("Then each model"),
                   .header = {phrase("Model"), phrase("Numbers"), phrase("Missing cells")},
                   .textColumns = 3,
                   .note = phrase("These steps run first. A model's own settings, on the Models page, handle only the "
                                  "numbers and missing cells that are left.")};
    const bool numbersLeft = numericPredictorCount(table.after) > 0;
    // Not `after`, since test rows keep the gaps for which training rows are dropped.
    const bool gapsLeft = missingCellCount(table.fitted.apply(table.before)) > 0;
    for (const Spec& learner : learners) {
        if (isBaseline(learner))
            continue;
        const std::vector<ParameterInfo> parameters = describeParameters(learner);
        settings.rows.push_back({displayName(learner),
                                 numbersLeft ? ownSettingText(parameters, "numeric") : phrase("None left"),
                                 gapsLeft ? ownSettingText(parameters, "missing") : phrase("None left")});
    }
    return settings;
}

std::map<std::string, SelectionTally> tallyByColumn(const std::vector<ColumnRanking>& folds)
{
    std::map<std::string, SelectionTally> tallies;
    for (const ColumnRanking& ranking : folds) {
        for (std::size_t place = 0; place < ranking.size(); ++place) {
            SelectionTally& tally = tallies[ranking[place].name];
            tally.kept += ranking[place].kept ? 1 : 0;
            tally.ranked += 1;
            tally.ranks += static_cast<double>(place + 1);
            tally.scores += ranking[place].score;
        }
    }
    return tallies;
}

Table foldSelectionTable(const std::vector<ColumnRanking>& folds, const Preparation& preparation)
{
    constexpr std::size_t limit = 50;
    const std::map<std::string, SelectionTally> tallies = tallyByColumn(folds);
    std::vector<std::pair<std::string, SelectionTally>> columns(tallies.begin(), tallies.end());
    std::ranges::stable_sort(columns, std::greater(), [](const auto& column) {
        return std::pair(column.second.kept, -column.second.meanRank());
    });
    Table table{.title = phrase("Attribute selection over the folds"),
                .header = {phrase("Column"), phrase("Folds kept"), phrase("Mean rank"),
                           optionsForAll<SelectOptions>(preparation).scoreName()},
                .note = phrase("Each fold selected from its own training rows. The score is the mean over the folds.")};
    for (const auto& [name, tally] : std::span(columns).first(std::min(limit, columns.size()))) {
        table.rows.push_back({name, phrase("%1 of %2", tally.kept, folds.size()), formatFixed(tally.meanRank(), 1),
                              formatFixed(tally.meanScore(), 4)});
    }
    if (columns.size() > limit)
        table.note += ' ' + phrase("The first %1 of %2 columns are listed.", limit, columns.size());
    return table;
}

void addFoldsKept(Table& table, const std::vector<ColumnRanking>* folds)
{
    if (folds == nullptr || folds->empty()) {
        table.note = trimmed(table.note + ' ' +
                             phrase("After Train and compare, this table also shows how many folds kept each column."));
        return;
    }
    std::map<std::string, SelectionTally> tallies = tallyByColumn(*folds);
    table.header.push_back(phrase("Folds kept"));
    for (std::vector<std::string>& row : table.rows)
        row.push_back(phrase("%1 of %2", tallies[row.front()].kept, folds->size()));
}

} // namespace thymus
