#pragma once

#include "core/data/dataset.h"
#include "core/data/schema.h"

#include <cmath>

namespace thymus {

struct RowTies;

/// 0 to count - 1.
std::vector<RowIndex> rowNumbers(std::size_t count);

/// Some rows of one column. Valid while the `DataView` that it came from lives.
class ColumnView {
public:
    ColumnView(const Column& column, std::span<const RowIndex> rows)
        : m_column(&column), m_numbers(column.numbers().data()), m_codes(column.codes().data()), m_rows(rows)
    {
    }

    const Attribute& attribute() const { return m_column->attribute(); }
    bool isNumeric() const { return m_column->isNumeric(); }
    std::size_t size() const { return m_rows.size(); }

    double number(std::size_t row) const { return m_numbers[m_rows[row]]; }
    Code code(std::size_t row) const { return m_codes[m_rows[row]]; }
    bool isMissing(std::size_t row) const { return isNumeric() ? std::isnan(number(row)) : code(row) == missingCode; }
    std::string cellText(std::size_t row) const { return m_column->cellText(m_rows[row]); }

    /// The whole column and this view's rows in it, for loops that need its order or raw arrays.
    const Column& column() const { return *m_column; }
    std::span<const RowIndex> rows() const { return m_rows; }

private:
    const Column* m_column;
    const double* m_numbers;
    const Code* m_codes;
    std::span<const RowIndex> m_rows;
};

/// What learners see: predictors, a class and a weight for each of some rows. Folds, boosting rounds and
/// batches are views of the same cells. Rows are numbered from 0 within the view.
class DataView {
public:
    /// All rows, labelled or not. Throws `Error` if the table has no class.
    explicit DataView(const Dataset& dataset);
    /// Whole columns of equal length, in the schema's order and coding. `labels` may be `missingCode`.
    DataView(std::shared_ptr<const Schema> schema, std::vector<ColumnPtr> predictors, std::vector<Code> labels,
             std::vector<double> weights = {});

    const Schema& schema() const { return *m_schema; }
    const std::shared_ptr<const Schema>& sharedSchema() const { return m_schema; }
    std::size_t rowCount() const { return m_count; }
    std::size_t predictorCount() const { return m_predictors->size(); }
    std::size_t classCount() const { return m_schema->classCount(); }

    ColumnView predictor(std::size_t index) const;
    std::span<const Code> labels() const { return std::span(*m_labels).subspan(m_begin, m_count); }
    /// One for each row, also when they are all 1.
    std::span<const double> weights() const { return std::span(*m_weights).subspan(m_begin, m_count); }
    bool isWeighted() const { return m_weighted; }
    /// Each row's number in the table that the first view was made from.
    std::span<const RowIndex> sourceRows() const { return std::span(*m_sourceRows).subspan(m_begin, m_count); }
    /// What folds must keep together or in order, by source row; null if nothing.
    const RowTies* ties() const { return m_ties.get(); }

    /// Sums of row weights by class.
    std::vector<double> classWeights() const;
    /// The same by a predictor's label.
    std::vector<double> labelWeights(std::size_t index) const;

    /// Copies nothing.
    DataView slice(std::size_t begin, std::size_t end) const;
    /// Rows may repeat.
    DataView subset(std::span<const RowIndex> rows) const;
    DataView labelledRows() const;
    DataView withWeights(std::vector<double> weights) const;
    DataView withLabels(std::vector<Code> labels) const;
    DataView withTies(std::shared_ptr<const RowTies> ties) const;
    /// For filters: each column that is not null replaces its predictor, and has a cell for each row here.
    DataView withPredictors(const std::vector<ColumnPtr>& replacements) const;
    /// These predictors, in this order. One may repeat, to make a place for a column that a step adds.
    DataView selectPredictors(std::span<const std::size_t> indices) const;

private:
    using Rows = std::shared_ptr<const std::vector<RowIndex>>;
    struct Predictor {
        ColumnPtr column;
        Rows rows;
    };

    /// The same rows, with arrays that start at this view's first row.
    DataView rebased() const;

    std::shared_ptr<const Schema> m_schema;
    std::shared_ptr<const std::vector<Predictor>> m_predictors;
    Rows m_sourceRows;
    std::shared_ptr<const std::vector<Code>> m_labels;
    std::shared_ptr<const std::vector<double>> m_weights;
    std::shared_ptr<const RowTies> m_ties;
    bool m_weighted = false;
    std::size_t m_begin = 0;
    std::size_t m_count = 0;
};

} // namespace thymus
