#pragma once

#include "core/formula/formula.h"

// How an exported Python module finds the features of a text.
namespace thymus::python {

/// The patterns that the text runtime uses, with this program's own classes of characters.
std::string wordPatterns();
/// An expression that makes the source's `_Tokenizer`. Throws `Error` if Python cannot repeat its rules.
std::string tokenizerOf(const WordSource& source);
std::string vocabularyOf(const WordSource& source);

} // namespace thymus::python
