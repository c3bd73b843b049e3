#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace thymus {

/// A formula, or a text with a look.
struct XlsxStyled {
    /// The fields are for the user to type in. A text field keeps 007 as it is typed.
    enum class Look { Plain, Heading, Result, Probability, Warning, Field, TextField };

    /// A formula has no leading =. The program that opens the file calculates it.
    std::string text;
    Look look = Look::Plain;
    bool isFormula = false;
    /// A range whose cells a list offers. Other values may be typed too.
    std::string choices = {};

    auto operator<=>(const XlsxStyled&) const = default;
};

/// Text is never a formula. Empty text and numbers that are not finite leave the cell blank.
using XlsxCell = std::variant<std::string, double, XlsxStyled>;
using XlsxRow = std::vector<XlsxCell>;

struct XlsxSheet {
    /// Shortened, cleaned and numbered as Excel requires.
    std::string name;
    /// The first is the header: bold, and it stays in view.
    std::vector<XlsxRow> rows;
    /// For a long table: this many further rows, each made when it is written.
    std::size_t moreRows = 0;
    std::function<XlsxRow(std::size_t)> rowAt = {};
    /// Of the first columns, in characters. The others fit the text of `rows`.
    std::vector<double> widths = {};
    /// `rowAt` gives only texts and numbers, in no more cells than the header. They are then written much faster.
    bool plainRows = false;
};

/// A long table of texts and numbers under a header.
XlsxSheet plainSheet(std::string name, const std::vector<std::string>& header, std::size_t rows,
                     std::function<XlsxRow(std::size_t)> rowAt);

/// Replaces the file in one step. Throws `Error` past Excel's limits on rows, columns and cell length.
void writeXlsx(const std::filesystem::path& path, const std::vector<XlsxSheet>& sheets);

} // namespace thymus
