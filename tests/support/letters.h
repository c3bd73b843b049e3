#pragma once

#include "tests/support/tables.h"

namespace thymus::test {

/// A nominal column with a cell for each letter; a space is missing.
inline ColumnPtr letterColumn(std::string name, const std::string& letters)
{
    std::vector<std::string> values;
    for (const char letter : letters)
        values.emplace_back(letter == ' ' ? 0 : 1, letter);
    return nominalColumn(std::move(name), values);
}

} // namespace thymus::test
