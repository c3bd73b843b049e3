#pragma once

#include "core/base/json.h"

#include <algorithm>
#include <limits>

namespace thymus {

/// Empty until it has taken in a number.
struct NumberRange {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    bool isEmpty() const { return low > high; }
    bool holds(double number) const { return number >= low && number <= high; }
    /// A missing number changes nothing.
    void add(double number) { add({number, number}); }
    void add(const NumberRange& other)
    {
        low = std::min(low, other.low);
        high = std::max(high, other.high);
    }
};

/// How a column's cells were understood. A model keeps it, and reads new rows in the same way.
struct ColumnReading {
    /// "point" or "comma"; empty if neither the file nor the user showed it.
    std::string decimal;
    /// Some cells had the other mark between their thousands.
    bool grouped = false;
    /// The file's, as `ReadOptions` spells it.
    std::string separator;
    /// "dmy" or "mdy"; empty if no date depended on it.
    std::string dateOrder;
    /// Such as "kg" or "%". Clock times are in "h".
    std::string unit;
    /// 12:30 is minutes and seconds.
    bool minutesFirst = false;
    NumberRange range;
    /// Cells that are missing in this column, and cells such as ? that are values.
    std::vector<std::string> missing;
    std::vector<std::string> notMissing;

    Json toJson() const;
    static ColumnReading fromJson(const Json& json);
};

} // namespace thymus
