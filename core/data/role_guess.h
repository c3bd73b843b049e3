#pragma once

#include "core/data/column_reading.h"
#include "core/data/dataset.h"

namespace thymus {

/// Why a column is no use as a predictor.
enum class Useless { No, Empty, RowNumbers, Identifier, Names };

/// Distinct values alone never make a number an identifier: its name or its counting from 1 must say so too.
Useless guessUseless(const Dataset& table, std::size_t column);

/// In lower case: "PassengerId" and "passenger_ID" both give "passenger", "id".
std::vector<std::string> nameWords(std::string_view name);
/// Such as id, Customer_ID or order number.
bool namesIdentifier(std::string_view name);
/// Such as postcode or product code, whose digits are no amount.
bool namesCode(std::string_view name);
/// A few whole numbers that repeat as labels do: under a name such as store_id, or equally long and not round.
bool holdsFewCodes(std::string_view name, std::span<const double> numbers, const NumberRange& range);

struct ClassGuess {
    enum class Kind {
        /// The file leaves no doubt, by the column's name and place or by ARFF's custom.
        Marked,
        Guessed,
        /// It is named as the class, but is empty or has too many values. No other column may stand in for it.
        Unfit
    };

    std::size_t column = 0;
    Kind kind = Kind::Guessed;
};

/// Among the `candidates`: one with a name such as "class" or "survived", or else the last with a few repeating
/// values. ARFF's custom is the last attribute whatever the others are called, which `lastWins` follows.
/// `setAside` are the columns that were guessed to be useless.
std::optional<ClassGuess> guessClass(const Dataset& table, const std::vector<std::size_t>& candidates,
                                     const std::vector<std::size_t>& setAside, bool lastWins);

} // namespace thymus
