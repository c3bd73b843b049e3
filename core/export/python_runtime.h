#pragma once

#include <string>
#include <string_view>
#include <vector>

// The parts of an exported Python module that are the same for every model.
namespace thymus::python {

/// `predict` and `predict_proba`.
extern const std::string_view entryPoints;
/// The base of the classes for columns, and then one for each type.
extern const std::string_view columns;
extern const std::string_view labelColumns;
extern const std::string_view numberColumns;
extern const std::string_view dateColumns;
extern const std::string_view textColumns;
/// {0} is `widestSquare`, {1} `KernelEstimate::mostPerSide` and {2} `KernelEstimate::negligible`.
extern const std::string_view kernels;

/// A string literal that means the same text whatever it holds.
std::string literal(std::string_view text);
/// The items between two brackets, on one line if they fit after `column` characters.
std::string bracketed(std::string_view open, const std::vector<std::string>& items, std::string_view close,
                      std::size_t indent = 0, std::size_t column = 30);

} // namespace thymus::python
