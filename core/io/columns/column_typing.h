#pragma once

#include "core/io/columns/cell_reader.h"
#include "core/io/columns/written_dates.h"
#include "core/io/read_options.h"

namespace thymus {

/// What is settled about a column before its cells are read.
struct ColumnRules {
    /// Its name; from an ARFF file, also its type and labels.
    Attribute attribute;
    bool fromArff = false;
    std::string datePattern;
    /// From the user or a model.
    std::optional<ColumnType> forced;
    bool mergeCase = false;
    /// The table's decimal mark, and whether its cells or the user have shown it.
    char decimal = '.';
    bool decimalIsSure = false;
};

/// A finished column, and what its user should be told.
struct TypedColumn {
    ColumnPtr column;
    Strays strays = {};
    /// The cells that were taken for missing, apart from blank ones.
    std::set<std::string, std::less<>> markers = {};
    /// A label such as NA that was kept.
    std::string keptMarker = {};
    /// Two labels that differ only in case or a full stop.
    std::vector<std::string> twins = {};
    /// A number or a date that could be read in another way.
    std::string ambiguous = {};
    char decimal = '.';
    std::optional<DateOrder> dateOrder = {};
};

/// For cells that were read as numbers. Nothing if they must be read again as labels.
std::optional<TypedColumn> typeNumbers(RawColumn& raw, const CellPlan& plan, const ColumnRules& rules,
                                       const ReadOptions& options);
/// For cells that were read as labels. They may prove to be numbers or dates after all.
TypedColumn typeLabels(RawColumn& raw, const ColumnRules& rules, const ReadOptions& options, const RunContext& context);

} // namespace thymus
