#pragma once

#include <string>
#include <vector>

namespace thymus {

/// A read option that answers a refusal. The refusal quotes its `words`, by which the window knows to offer a button.
struct CsvRemedy {
    std::string words;
    std::string button;
    std::string option;
    std::string value;

    /// The words, and on the command line the option.
    std::string text() const;

    static CsvRemedy skipRows();
    static CsvRemedy padRows();
    static CsvRemedy plainQuotes();
};

/// Those that the refusal names.
std::vector<CsvRemedy> csvRemediesIn(const std::string& refusal);

} // namespace thymus
