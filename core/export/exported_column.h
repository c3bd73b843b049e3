#pragma once

#include "core/data/column_reading.h"
#include "core/formula/model_formulas.h"

namespace thymus {

struct TrainedModel;

/// A column that an exported model reads, and how its cells become the value of an `Operation::Input`.
struct ExportedColumn {
    template <class Key>
    using Places = std::vector<std::pair<Key, std::size_t>>;

    /// `missingMarkers` are those of the whole training file.
    ExportedColumn(Attribute given, const std::vector<std::string>& missingMarkers);

    Attribute attribute;
    ColumnReading reading;
    /// Without the blank cell. A number or a date is also missing if its cell has no digit.
    std::vector<std::string> missingWords;
    /// Why the model cannot be exported if it uses this column. Usually empty.
    std::string refusal;

    /// These two follow the places of the labels.
    std::size_t missingPlace() const { return attribute.labels.size(); }
    std::size_t unseenPlace() const { return attribute.labels.size() + 1; }

    // A cell is looked up in these three, in this order.
    Places<std::string> exactLabels() const;
    /// In lower case, without the characters of `looseGaps` and without a full stop at the end.
    Places<std::string> looseLabels() const;
    Places<double> numberLabels() const;
    static const std::vector<std::string>& looseGaps();

    char decimalMark() const { return reading.decimal == "comma" ? ',' : '.'; }
    char thousandsMark() const { return reading.decimal == "comma" ? '.' : ','; }
    bool takesThousands() const { return !reading.decimal.empty(); }
    bool takesClockTimes() const { return reading.unit == "h"; }
    /// 01/02/2024 has a meaning only if the training rows had such dates.
    bool takesYearLast() const { return !reading.dateOrder.empty(); }
    bool isMonthFirst() const { return reading.dateOrder == "mdy"; }
    /// A regular expression for a whole cell that holds a number, perhaps with the training unit, a currency sign or <.
    /// Python, PostgreSQL and MySQL all read it.
    std::string cellPattern() const;
    /// For the number within such a cell.
    std::string numberPattern() const;
    static constexpr const char* currencySigns = "$€£¥";

    /// Such as "number in kg", for the list of columns in an exported file.
    std::string contentsText() const;
};

/// Appends the raw column that the predictor comes from, and repeats the model's edits on it.
PredictorFormula readPredictor(const TrainedModel& model, std::size_t predictor, FormulaGraph& graph,
                               std::vector<ExportedColumn>& columns);

} // namespace thymus
