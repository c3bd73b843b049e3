#pragma once

#include <map>
#include <string>
#include <vector>

namespace thymus {

/// What the styles of an Excel workbook make of its numbers (ECMA-376, part 1, section 18.8.30).
class NumberStyles {
public:
    void addFormat(std::size_t id, const std::string& code) { m_codes.emplace(id, code); }
    /// The next style of cells. Its format is a built-in one, or has been added.
    void addStyle(std::size_t formatId);

    bool isPlain(std::size_t style) const { return style >= m_styles.size() || m_styles[style].kind == Kind::Plain; }
    std::string cell(double number, std::size_t style) const;

    bool countsFrom1904 = false;

private:
    enum class Kind { Plain, Percent, Padded, Date, Clock, Duration };

    struct Style {
        Kind kind = Kind::Plain;
        /// As in 00000, for postcodes.
        std::size_t digits = 0;
    };

    static Style styleOfCode(const std::string& formatCode);

    std::map<std::size_t, std::string> m_codes;
    std::vector<Style> m_styles;
};

/// 0.37 is 37%, as the sheet shows it and as its CSV file would have it.
std::string percentCell(double fraction);

} // namespace thymus
