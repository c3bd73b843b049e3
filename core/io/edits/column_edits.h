#pragma once

#include "core/data/dataset.h"
#include "core/data/schema.h"

// New columns from old ones. Each throws an `Error` that names the column.
namespace thymus {

class LabelSet;

/// As `LabelSet::add`, for text that is not padded.
Code addLabel(LabelSet& labels, std::string_view text);

/// A value typed for a numeric or date column; `missingNumber` for a blank, and none if it is not of that type.
std::optional<double> parseTypedValue(ColumnType type, std::string_view text);

ColumnPtr renamedColumn(const Column& column, std::string name);
ColumnPtr convertedColumn(const ColumnPtr& column, ColumnType type);
ColumnPtr columnWithCell(const Column& column, std::size_t row, const std::string& value);
/// Labels that differ only in spelling from those of a nominal column take its spelling.
ColumnPtr respelledColumn(const ColumnPtr& column, const Attribute& like);

struct RecodedColumn {
    ColumnPtr column;
    std::size_t changedCells = 0;
};

/// A blank stands for missing cells. Numbers become nominal if `to` is a word.
RecodedColumn recodedColumn(ColumnPtr column, const std::string& from, const std::string& to);

/// Stands for a missing cell among the rows to gather.
inline constexpr RowIndex noRow = std::numeric_limits<RowIndex>::max();

/// Labels that lose their last row are dropped, as if the file had never held them.
ColumnPtr gatheredColumn(const Column& column, std::span<const RowIndex> rows);
Dataset gatheredRows(const Dataset& table, std::span<const RowIndex> rows);
/// Both are stored as numbers, or both as codes.
ColumnPtr concatenatedColumn(const Column& first, const Column& second);

/// Rising numbers from "A,B".
std::vector<double> parseClassCuts(const std::string& text);
/// A value on a cut goes to the lower class.
ColumnPtr cutIntoClasses(const Column& column, std::span<const double> cuts);
/// Cuts that give `classes` classes of about equal size, or fewer if values are tied.
std::vector<double> quantileCuts(const Column& column, std::size_t classes);

/// Converts each column that has the name of one of the schema's.
Dataset withTypesOf(const Schema& schema, const Dataset& table);
/// These columns, all ignored, with the row weights of `table`.
Dataset withColumns(const Dataset& table, std::vector<ColumnPtr> columns);
/// Past the last column, it adds one.
Dataset withColumn(const Dataset& table, std::size_t index, ColumnPtr column);

} // namespace thymus
