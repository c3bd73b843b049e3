#include "core/eval/fold_views.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/copies.h"

#include <algorithm>

namespace thymus {
namespace {

/// 4 GB for each model.
constexpr double maxStoredProbabilities = 500'000'000;

/// A single test set in time order is cut into so many stretches, since its neighbouring rows are not independent.
constexpr std::size_t stretchesOfTime = 10;

void warnOfTinyClasses(const DataView& data, const RunContext& context)
{
    std::vector<std::size_t> counts(data.classCount());
    for (const Code label : data.labels()) {
        if (label != missingCode)
            ++counts[label];
    }
    std::vector<std::string> single;
    for (std::size_t label = 0; label < counts.size(); ++label) {
        if (counts[label] == 1)
            single.push_back('"' + data.schema().classes()[label] + '"');
    }
    if (!single.empty()) {
        context.warn(phrase("A class with one row cannot be learned and tested at once, so that row counts as an "
                            "error when it is tested: %1.",
                            listedBriefly(single)));
    }
}

} // namespace

FoldViews::FoldViews(const DataView& data, const EvaluationPlan& plan, const std::optional<DataView>& testRows,
                     const RunContext& context)
    : m_data(data), m_plan(plan)
{
    if (m_plan.usesTestFile())
        takeTestFile(testRows.value(), context);
    else
        split(context);
}

void FoldViews::takeTestFile(const DataView& rows, const RunContext& context)
{
    m_testFile = rows.labelledRows();
    m_plan.repeats = 1;
    m_folds.emplace_back();
    if (m_testFile->rowCount() == 0) {
        throw Error(phrase("No row of the test file %1 has a known class in a column \"%2\", so nothing can be scored.",
                           m_plan.testFile, m_data.schema().target->name));
    }
    if (const std::size_t repeated = repeatedTrainingRows(m_data, *m_testFile, context); repeated > 0) {
        context.warn(phrase("%1 of the %2 rows of the test file repeat training rows, so the scores are too good. Test "
                            "on rows that are not in the training file.",
                            repeated, m_testFile->rowCount()));
    }
}

void FoldViews::split(const RunContext& context)
{
    const auto labelled = std::ssize(m_data.labels()) - std::ranges::count(m_data.labels(), missingCode);
    const RowTies* ties = m_data.ties();
    m_plan.foldsBy = ties != nullptr ? ties->by : FoldsBy();
    if (m_plan.splitMethod().uses("folds") && labelled < m_plan.folds) {
        context.warn(phrase("There are only %1 rows for %2 folds, so leave-one-out is used.", labelled, m_plan.folds));
        m_plan.method = "leave-one-out";
    }
    const SplitMethod& method = m_plan.splitMethod();
    if (!method.uses("repeats") || m_plan.foldsBy.followsTime())
        m_plan.repeats = 1;
    const double testedShare = method.uses("split") ? 1 - m_plan.trainPercent / 100 : 1;
    const double probabilities = testedShare * static_cast<double>(labelled * m_plan.repeats * m_data.classCount());
    if (probabilities > maxStoredProbabilities) {
        throw Error(phrase("Test rows × repeats × classes come to %1, but at most %2 probabilities can be kept for a "
                           "model. Use fewer repeats or a split.",
                           probabilities, maxStoredProbabilities));
    }
    warnOfTinyClasses(m_data, context);

    for (int repeat = 0; repeat < m_plan.repeats; ++repeat) {
        context.throwIfStopped();
        std::ranges::move(method.split(m_data, m_plan, m_plan.seed + repeat), std::back_inserter(m_folds));
    }
    const auto perRepeat = static_cast<int>(m_folds.size()) / m_plan.repeats;
    if (perRepeat < (method.uses("folds") ? 2 : 1)) {
        throw Error(phrase("%1 There are too few different groups or times for that. Give the Group or Time role to "
                           "another column, or to none.",
                           m_plan.foldsBy.text()));
    }
    if (method.uses("folds") && perRepeat < m_plan.folds) {
        context.warn(phrase("The groups or times allow only %1 folds, not %2.", perRepeat, m_plan.folds));
        m_plan.folds = perRepeat;
    }
    if (!m_plan.foldsBy.time.empty()) {
        if (const auto untimed = std::ranges::count_if(ties->times, [](double time) { return std::isnan(time); });
            untimed > 0)
            context.warn(phrase("Rows with no value in %1 are in no fold: %2.", m_plan.foldsBy.time, untimed));
    }
}

DataView FoldViews::test(std::size_t fold) const
{
    return m_testFile ? *m_testFile : m_data.subset(m_folds[fold].testRows);
}

DataView FoldViews::training(std::size_t fold) const
{
    return m_testFile ? m_data : m_data.subset(m_folds[fold].trainingRows());
}

RunContext FoldViews::contextOf(std::size_t fold, const RunContext& context) const
{
    const std::size_t perRepeat = m_folds.size() / m_plan.repeats;
    const RunContext seeded = context.withSeed(m_plan.seed + fold / perRepeat);
    // The model that a test file validates is the one that is saved, so it has that model's seed.
    return m_testFile ? seeded : seeded.child(fold % perRepeat);
}

std::optional<DataView> FoldViews::baselineRows() const
{
    return count() > 1 && !m_plan.foldsBy.followsTime() ? std::optional(m_data) : std::nullopt;
}

std::vector<RowIndex> FoldViews::clustersOf(const std::vector<RowIndex>& sourceRows) const
{
    const RowTies* ties = m_data.ties();
    const bool stretches = m_plan.foldsBy.followsTime() && m_folds.size() == 1;
    if (!stretches && !m_plan.foldsBy.keepsTogether() && m_plan.repeats == 1)
        return {};
    std::vector<std::uint64_t> keys(sourceRows.begin(), sourceRows.end());
    if (stretches) {
        std::vector<RowIndex> order = rowNumbers(keys.size());
        std::ranges::stable_sort(order, {}, [&](RowIndex place) { return ties->times[sourceRows[place]]; });
        for (std::size_t rank = 0; rank < order.size(); ++rank)
            keys[order[rank]] = rank * stretchesOfTime / order.size();
    } else if (m_plan.foldsBy.keepsTogether()) {
        std::ranges::transform(sourceRows, keys.begin(), [&](RowIndex row) { return ties->groups[row]; });
    }
    return valueNumbers(keys);
}

TestRows FoldViews::pooled() const
{
    TestRows rows;
    for (std::size_t fold = 0; fold < count(); ++fold) {
        const DataView view = test(fold);
        rows.sourceRows.insert(rows.sourceRows.end(), view.sourceRows().begin(), view.sourceRows().end());
        rows.truth.insert(rows.truth.end(), view.labels().begin(), view.labels().end());
        if (view.isWeighted())
            rows.weights.insert(rows.weights.end(), view.weights().begin(), view.weights().end());
        rows.foldStarts.push_back(rows.truth.size());
    }
    rows.clusters = clustersOf(rows.sourceRows);
    const double tested = static_cast<double>(rows.truth.size()) / static_cast<double>(count());
    const auto labelled = static_cast<double>(m_data.labelledRows().rowCount());
    // In time order, the folds train on half of the rows on average.
    const bool growing = m_plan.foldsBy.followsTime() && count() > 1;
    rows.testToTrainingRatio = tested / (m_testFile ? labelled : growing ? labelled / 2 : labelled - tested);
    return rows;
}

} // namespace thymus
