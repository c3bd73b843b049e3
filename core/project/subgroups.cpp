#include "core/project/subgroups.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/explore/groups.h"
#include "core/project/test_answers.h"

#include <algorithm>

namespace thymus {
namespace {

constexpr std::size_t mostSubgroups = 30;

/// `rowOf` leads from a test row's source row to its cell.
template <class RowOf>
Subgroups subgroupsBy(const Column& column, const TestRows& tested, RowOf rowOf)
{
    const RowGroups groups = RowGroups::of(column, mostSubgroups);
    std::vector<std::vector<RowIndex>> members(groups.names.size() + 1);
    for (RowIndex place = 0; place < tested.sourceRows.size(); ++place) {
        const Code code = groups.codes[rowOf(tested.sourceRows[place])];
        (code == missingCode ? members.back() : members[code]).push_back(place);
    }
    Subgroups subgroups{column.name(), {}, {}};
    for (std::size_t group = 0; group < members.size(); ++group) {
        if (members[group].empty())
            continue;
        subgroups.names.push_back(group < groups.names.size() ? groups.names[group] : phrase("(missing)"));
        subgroups.members.push_back(std::move(members[group]));
    }
    return subgroups;
}

std::size_t distinctAmong(const std::vector<RowIndex>& values, const std::vector<RowIndex>& places)
{
    std::vector<RowIndex> picked(places.size());
    std::ranges::transform(places, picked.begin(), [&](RowIndex place) { return values[place]; });
    std::ranges::sort(picked);
    return picked.size() - std::ranges::unique(picked).size();
}

} // namespace

std::vector<std::string> subgroupColumns(const Run& run)
{
    std::vector<std::string> names;
    for (const auto& predictor : run.evaluation.schema->predictors) {
        if (!predictor->isText())
            names.push_back(predictor->name);
    }
    names.insert(names.end(), run.ignoredColumns.begin(), run.ignoredColumns.end());
    const FoldsBy& by = run.evaluation.plan.foldsBy;
    for (const std::string& name : {by.group, by.time, run.source.options.group, run.source.options.time}) {
        if (!name.empty() && std::ranges::count(names, name) == 0)
            names.push_back(name);
    }
    return names;
}

std::size_t subgroupColumnIndex(const Dataset& table, const std::string& column)
{
    const std::optional<std::size_t> index = findName(table.columnNames(), column);
    if (!index)
        throw Error(phrase("There is no column \"%1\" to make subgroups from. Use one of: %2.", column,
                           listedBriefly(table.columnNames())));
    if (table.column(*index).attribute().isText())
        throw Error(phrase("\"%1\" is free text, so it gives no subgroups. Choose another column.", column));
    return *index;
}

Subgroups subgroupsOf(const Run& run, const RunData& data, const std::string& column, const RunContext& context)
{
    const Column& own = data.dataset.column(subgroupColumnIndex(data.dataset, column));
    const TestRows& tested = run.evaluation.rows;
    const std::optional<MatchedRows> file = readTestFileAgain(run, data, context);
    requireStored(file || std::ranges::max(tested.sourceRows) < own.size(), "test rows");
    if (!file)
        return subgroupsBy(own, tested, std::identity());
    // An edit may have made or changed a predictor, so the matched one counts before the file's own column.
    if (const std::optional<std::size_t> predictor = findName(file->rows.schema().predictorNames(), own.name())) {
        const ColumnView cells = file->rows.predictor(*predictor);
        return subgroupsBy(cells.column(), tested, [&](RowIndex row) { return cells.rows()[row]; });
    }
    const Dataset& table = file->table.dataset;
    const std::optional<std::size_t> index = findName(table.columnNames(), own.name());
    if (!index || table.rowCount() != file->rows.rowCount())
        throw Error(phrase("The test file has no column \"%1\" to make subgroups from.", own.name()));
    return subgroupsBy(table.column(*index), tested, std::identity());
}

std::vector<SubgroupScores> scoreSubgroups(const Evaluation& evaluation, const LearnerResult& result,
                                           const DecisionSettings& decisions, const Subgroups& subgroups)
{
    const TestRows& rows = evaluation.rows;
    const std::vector<Code> answers = testAnswers(evaluation, result, decisions);
    const Code positive = decisions.decisionFor(evaluation, result.spec).positive;
    std::vector<SubgroupScores> scores;
    scores.reserve(subgroups.members.size());
    for (const std::vector<RowIndex>& members : subgroups.members) {
        std::vector<Code> truth(members.size());
        std::vector<Code> answered(members.size());
        std::vector<double> weights(rows.weights.empty() ? 0 : members.size());
        Matrix chances(members.size(), result.probabilities.columns());
        for (std::size_t row = 0; row < members.size(); ++row) {
            truth[row] = rows.truth[members[row]];
            answered[row] = answers[members[row]];
            std::ranges::copy(result.probabilities.row(members[row]), chances.row(row).begin());
            if (!weights.empty())
                weights[row] = rows.weights[members[row]];
        }
        const Predictions predictions(truth, weights, chances);
        const Confusion confusion = Confusion::ofAnswers(predictions, answered);
        LearnerResult part;
        part.metrics = measure(predictions);
        part.sample.independentRows = rows.clusters.empty() ? members.size() : distinctAmong(rows.clusters, members);
        scores.push_back({distinctAmong(rows.sourceRows, members), confusion, diagnose(part, confusion, positive)});
    }
    return scores;
}

} // namespace thymus
