#pragma once

#include "core/base/buffer.h"

#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace thymus {

class FeatureSet;
struct SparseCells;

/// No file has a `Sparse` column: the Words step makes them from text. See sparse.h.
enum class ColumnType { Numeric, Nominal, Text, Date, Sparse };

/// "numeric", "nominal", "text", "date" or "sparse".
std::string typeKey(ColumnType type);

/// A row's place in a column's labels.
using Code = std::int32_t;
using RowIndex = std::uint32_t;

inline constexpr Code missingCode = -1;
/// In rows given to a trained model: a label that its schema lacks. Unlike a missing cell, it is never filled in and
/// is evidence of nothing.
inline constexpr Code unseenCode = -2;
inline constexpr double missingNumber = std::numeric_limits<double>::quiet_NaN();

struct ColumnReading;

struct Attribute {
    std::string name;
    ColumnType type = ColumnType::Numeric;
    std::vector<std::string> labels = {};
    /// The labels were declared, as in ARFF. Otherwise they were collected from all rows, test rows too, so
    /// a learner may count only those that its training rows have.
    bool declared = false;
    /// Of a sparse column.
    std::shared_ptr<const FeatureSet> features = {};
    /// Null unless it was read from a file. It takes no part in comparisons.
    std::shared_ptr<const ColumnReading> reading = {};
    /// In rows given to a trained model: the file lacks the column. Its cells are missing, but unlike blanks they are
    /// evidence of nothing.
    bool absent = false;

    /// Numbers and dates (seconds since 1970, UTC) are stored as numbers; the rest as codes.
    bool isNumeric() const { return type == ColumnType::Numeric || type == ColumnType::Date; }
    bool isNominal() const { return type == ColumnType::Nominal; }
    /// The labels are the texts of one table. New rows bring their own, so read them from the column, not the schema.
    bool isText() const { return type == ColumnType::Text; }
    bool isSparse() const { return type == ColumnType::Sparse; }
    bool operator==(const Attribute& other) const
    {
        return name == other.name && type == other.type && labels == other.labels && declared == other.declared &&
               features == other.features && absent == other.absent;
    }
};

/// Immutable cells, shared by every table and view that holds them. Numbers are finite or missing.
class Column {
public:
    Column(Attribute attribute, Buffer<double> numbers);
    Column(Attribute attribute, Buffer<Code> codes);
    Column(std::shared_ptr<const Attribute> attribute, Buffer<double> numbers);
    Column(std::shared_ptr<const Attribute> attribute, Buffer<Code> codes);
    /// Its codes are `missingCode` for a missing text and otherwise `unseenCode`.
    Column(std::shared_ptr<const Attribute> attribute, SparseCells cells);

    const Attribute& attribute() const { return *m_attribute; }
    const std::shared_ptr<const Attribute>& sharedAttribute() const { return m_attribute; }
    const std::string& name() const { return m_attribute->name; }
    bool isNumeric() const { return m_attribute->isNumeric(); }
    std::size_t size() const { return isNumeric() ? m_numbers.size() : m_codes.size(); }

    std::span<const double> numbers() const { return m_numbers; }
    std::span<const Code> codes() const { return m_codes; }
    const SparseCells& sparse() const { return *m_sparse; }
    bool isMissing(std::size_t row) const;
    /// Empty for a missing cell; dates in ISO 8601.
    std::string cellText(std::size_t row) const;

    /// The rows that have a number, by rising number. Sorted on first use and shared by all folds and learners. It
    /// holds test rows too: learners use it through `SortedRows`.
    std::span<const RowIndex> risingRows() const;
    /// Keeps what a higher layer works out from all cells without learning, such as the words of each text, for all
    /// folds and learners. A column keeps one type.
    template <class Cache>
    Cache& cache() const
    {
        std::call_once(m_cacheMade, [this] { m_cache = std::make_shared<Cache>(); });
        return *static_cast<Cache*>(m_cache.get());
    }

private:
    std::shared_ptr<const Attribute> m_attribute;
    Buffer<double> m_numbers;
    Buffer<Code> m_codes;
    std::shared_ptr<const SparseCells> m_sparse;
    mutable std::once_flag m_sorted;
    mutable Buffer<RowIndex> m_risingRows;
    mutable std::once_flag m_cacheMade;
    mutable std::shared_ptr<void> m_cache;
};

using ColumnPtr = std::shared_ptr<const Column>;

/// A numeric or date value as a user would write it.
std::string valueText(ColumnType type, double value);

} // namespace thymus
