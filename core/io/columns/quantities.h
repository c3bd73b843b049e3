#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace thymus {

/// A number with something more in its cell.
struct Quantity {
    double value = 0;
    /// As written, or empty. Clock times are in "h".
    std::string unit = {};
    /// It was written as a bound, such as <0.5 or 10+.
    bool isLimit = false;
    /// 2 for 12:30 and 3 for 12:30:00; otherwise 0.
    int clockFields = 0;
};

/// A written number, 37%, 57.4 kg, 1h 30m, 5'11", 1.2k, USD 5, <0.5, 10+, 9:30 pm, 2 days 03:00:00 or PT1H30M.
std::optional<Quantity> parseQuantity(std::string_view text, char decimal);

/// Nothing if its unit measures something else. A number without a unit has the wanted one.
std::optional<double> valueIn(const Quantity& quantity, const std::string& unit);

/// Thymus can convert it, so it is no slip of the keyboard.
bool isKnownUnit(const std::string& unit);

/// The number behind a workbook's percentage or duration: a fraction, or days. Models without a `ColumnReading`
/// were trained on these. Any other cell is returned as it is.
std::string storedSheetValue(std::string_view cell);

} // namespace thymus
