#include "core/data/data_view.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace thymus {
namespace {

std::shared_ptr<const std::vector<RowIndex>> firstRows(std::size_t count)
{
    return std::make_shared<const std::vector<RowIndex>>(rowNumbers(count));
}

template <class T>
std::shared_ptr<const std::vector<T>> gathered(const T* values, std::span<const RowIndex> rows)
{
    auto picked = std::make_shared<std::vector<T>>(rows.size());
    std::ranges::transform(rows, picked->begin(), [values](RowIndex row) { return values[row]; });
    return picked;
}

bool anyDifferFromOne(std::span<const double> weights)
{
    return std::ranges::any_of(weights, [](double weight) { return weight != 1; });
}

DataView viewOfTable(const Dataset& dataset)
{
    const std::optional<std::size_t> classIndex = dataset.classIndex();
    if (!classIndex)
        throw Error(phrase("No column is the class. Choose a column with a few repeated values to predict."));
    const Column& target = dataset.column(*classIndex);
    Schema schema{{}, target.sharedAttribute()};
    std::vector<ColumnPtr> predictors;
    for (const std::size_t index : dataset.predictorIndices()) {
        predictors.push_back(dataset.columns()[index]);
        schema.predictors.push_back(predictors.back()->sharedAttribute());
    }
    return {std::make_shared<const Schema>(std::move(schema)),
            std::move(predictors),
            {target.codes().begin(), target.codes().end()},
            {dataset.weights().begin(), dataset.weights().end()}};
}

} // namespace

std::vector<RowIndex> rowNumbers(std::size_t count)
{
    std::vector<RowIndex> rows(count);
    std::iota(rows.begin(), rows.end(), RowIndex{0});
    return rows;
}

DataView::DataView(const Dataset& dataset) : DataView(viewOfTable(dataset)) {}

DataView::DataView(std::shared_ptr<const Schema> schema, std::vector<ColumnPtr> predictors, std::vector<Code> labels,
                   std::vector<double> weights)
    : m_schema(std::move(schema)),
      m_sourceRows(firstRows(labels.size())),
      m_weighted(anyDifferFromOne(weights)),
      m_count(labels.size())
{
    std::vector<Predictor> columns;
    columns.reserve(predictors.size());
    for (ColumnPtr& column : predictors)
        columns.push_back({std::move(column), m_sourceRows});
    weights.resize(m_count, 1.0);
    m_predictors = std::make_shared<const std::vector<Predictor>>(std::move(columns));
    m_labels = std::make_shared<const std::vector<Code>>(std::move(labels));
    m_weights = std::make_shared<const std::vector<double>>(std::move(weights));
}

ColumnView DataView::predictor(std::size_t index) const
{
    const Predictor& predictor = (*m_predictors)[index];
    return {*predictor.column, std::span(*predictor.rows).subspan(m_begin, m_count)};
}

std::vector<double> DataView::classWeights() const
{
    std::vector<double> totals(classCount());
    const std::span<const Code> classes = labels();
    const std::span<const double> rowWeights = weights();
    for (std::size_t row = 0; row < m_count; ++row) {
        if (classes[row] != missingCode)
            totals[classes[row]] += rowWeights[row];
    }
    return totals;
}

std::vector<double> DataView::labelWeights(std::size_t index) const
{
    const ColumnView cells = predictor(index);
    const std::span<const double> rowWeights = weights();
    std::vector<double> totals(cells.attribute().labels.size());
    for (std::size_t row = 0; row < m_count; ++row) {
        if (cells.code(row) >= 0)
            totals[cells.code(row)] += rowWeights[row];
    }
    return totals;
}

DataView DataView::slice(std::size_t begin, std::size_t end) const
{
    DataView view = *this;
    view.m_begin += begin;
    view.m_count = end - begin;
    return view;
}

DataView DataView::subset(std::span<const RowIndex> rows) const
{
    // Predictors share a few row lists between them, and so do their subsets.
    std::map<Rows, Rows> picked;
    const auto pick = [&](const Rows& from) {
        Rows& to = picked[from];
        if (!to)
            to = gathered(from->data() + m_begin, rows);
        return to;
    };
    std::vector<Predictor> predictors = *m_predictors;
    for (Predictor& predictor : predictors)
        predictor.rows = pick(predictor.rows);

    DataView view = *this;
    view.m_predictors = std::make_shared<const std::vector<Predictor>>(std::move(predictors));
    view.m_sourceRows = pick(m_sourceRows);
    view.m_labels = gathered(labels().data(), rows);
    // Unit weights are the same in any order.
    if (m_weighted || rows.size() > m_weights->size())
        view.m_weights = gathered(weights().data(), rows);
    view.m_begin = 0;
    view.m_count = rows.size();
    return view;
}

DataView DataView::rebased() const
{
    return m_begin == 0 ? *this : subset(*firstRows(m_count));
}

DataView DataView::labelledRows() const
{
    const std::span<const Code> classes = labels();
    if (std::ranges::find(classes, missingCode) == classes.end())
        return *this;
    std::vector<RowIndex> rows;
    for (RowIndex row = 0; row < m_count; ++row) {
        if (classes[row] != missingCode)
            rows.push_back(row);
    }
    return subset(rows);
}

DataView DataView::withWeights(std::vector<double> weights) const
{
    DataView view = rebased();
    view.m_weighted = anyDifferFromOne(weights);
    view.m_weights = std::make_shared<const std::vector<double>>(std::move(weights));
    return view;
}

DataView DataView::withLabels(std::vector<Code> labels) const
{
    DataView view = rebased();
    view.m_labels = std::make_shared<const std::vector<Code>>(std::move(labels));
    return view;
}

DataView DataView::withTies(std::shared_ptr<const RowTies> ties) const
{
    DataView view = *this;
    view.m_ties = std::move(ties);
    return view;
}

DataView DataView::withPredictors(const std::vector<ColumnPtr>& replacements) const
{
    DataView view = rebased();
    const Rows ownRows = firstRows(m_count);
    std::vector<Predictor> predictors = *view.m_predictors;
    Schema schema = *m_schema;
    for (std::size_t index = 0; index < replacements.size(); ++index) {
        if (replacements[index]) {
            predictors[index] = {replacements[index], ownRows};
            schema.predictors[index] = replacements[index]->sharedAttribute();
        }
    }
    view.m_predictors = std::make_shared<const std::vector<Predictor>>(std::move(predictors));
    view.m_schema = std::make_shared<const Schema>(std::move(schema));
    return view;
}

DataView DataView::selectPredictors(std::span<const std::size_t> indices) const
{
    std::vector<Predictor> predictors;
    Schema schema{{}, m_schema->target};
    for (const std::size_t index : indices) {
        predictors.push_back((*m_predictors)[index]);
        schema.predictors.push_back(m_schema->predictors[index]);
    }
    DataView view = *this;
    view.m_predictors = std::make_shared<const std::vector<Predictor>>(std::move(predictors));
    view.m_schema = std::make_shared<const Schema>(std::move(schema));
    return view;
}

} // namespace thymus
