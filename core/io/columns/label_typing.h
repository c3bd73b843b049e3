#pragma once

#include "core/io/columns/column_typing.h"

#include <functional>

// The ways in which a column that was read as labels gets its values.
namespace thymus {

/// A column's distinct cells, and the column that is being made of them.
struct LabelTyping {
    LabelTyping(RawColumn& cells, const ColumnRules& given, const RunContext& run)
        : raw(cells), rules(given), context(run)
    {
    }

    RawColumn& raw;
    const ColumnRules& rules;
    const RunContext& context;
    TypedColumn typed = {};
    ColumnReading reading = {};

    bool isGivenAsMissing(std::string_view label) const;
    /// Visits the labels that could be numbers or dates, while `visit` returns true.
    void forEachPresent(const std::function<bool(std::string_view label, std::size_t count)>& visit) const;
    /// `stray` has an entry for each label.
    void noteStrays(const std::vector<bool>& stray);
    /// Makes the column of what `parse` gives for each label.
    void takeValues(ColumnType type, const std::function<std::optional<double>(std::string_view)>& parse);
    /// Makes the column of each label's entry in `codes`.
    void takeCodes(Attribute attribute, std::span<const Code> codes);
};

/// False if the cells are no numbers, and the rules do not demand it.
bool takeNumbers(LabelTyping& column);
/// Without a `type`, it is nominal unless few of the labels repeat.
void takeWords(LabelTyping& column, std::optional<ColumnType> type);

/// Makes `typed.column` of numbers or dates, without those that mean missing. `reading.range` is that of `numbers`.
void finishNumbers(ColumnType type, Buffer<double> numbers, ColumnReading reading, const ColumnRules& rules,
                   TypedColumn& typed);

} // namespace thymus
