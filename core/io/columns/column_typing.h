#pragma once

#include "core/io/columns/cell_reader.h"
#include "core/io/columns/written_dates.h"

namespace thymus {

/// What is settled about a column before its cells are read.
struct ColumnRules {
    /// Its name; from an ARFF file, also its type and labels.
    Attribute attribute;
    bool fromArff = false;
    std::string datePattern = {};
    /// From the user, a model or the file.
    std::optional<ColumnType> forced = {};
    /// The column as a model knows it, if these are new rows.
    const Attribute* trained = nullptr;

    /// Which spellings count as one label: none, those of a word, or also those of a short code.
    enum class Merge { None, Words, All };
    Merge merge = Merge::Words;
    std::vector<std::string> missing = {};
    std::vector<std::string> notMissing = {};

    /// A table's habit, which a column's own cells may overrule unless the user has `Given` it.
    enum class Certainty { Guessed, Usual, Shown, Trained, Given };
    char decimal = '.';
    Certainty decimalIs = Certainty::Guessed;
    DateOrder dateOrder = DateOrder::DayFirst;
    Certainty dateOrderIs = Certainty::Guessed;
    std::string separator = {};

    const ColumnReading* trainedReading() const { return trained != nullptr ? trained->reading.get() : nullptr; }
};

/// What its user should be told about a column.
struct ColumnRemarks {
    /// A label such as NA that was kept.
    std::string keptMarker = {};
    /// Two spellings of one word that were merged, the kept one first, and two of a short code that were not.
    std::vector<std::string> merged = {};
    std::vector<std::string> twins = {};
    /// A number or a date that could be read in another way, and the decimal mark under which it was read.
    std::string ambiguous = {};
    char decimal = '.';
    /// Examples of cells with a unit, with a limit, and of a fraction among percentages.
    std::string withUnit = {};
    std::string limit = {};
    std::string fraction = {};
    /// Far-off codes that were taken for missing, and one that was not.
    std::set<double> missingCodes = {};
    std::optional<double> doubtfulCode = {};
    /// It looks like numbers, but was read as labels.
    bool holdsCodes = false;
};

/// A finished column. Its attribute says how it was read.
struct TypedColumn : ColumnRemarks {
    ColumnPtr column = {};
    Strays strays = {};
    /// The cells that were taken for missing, apart from blank ones.
    std::set<std::string, std::less<>> markers = {};
};

/// For cells that were read as numbers. Nothing if they must be read again as labels.
std::optional<TypedColumn> typeNumbers(RawColumn& raw, const CellPlan& plan, const ColumnRules& rules);
/// For cells that were read as labels. They may prove to be numbers or dates after all.
TypedColumn typeLabels(RawColumn& raw, const ColumnRules& rules, const RunContext& context);

} // namespace thymus
