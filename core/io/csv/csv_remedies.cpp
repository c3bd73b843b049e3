#include "core/io/csv/csv_remedies.h"

#include "core/base/option_hint.h"
#include "core/base/text.h"

namespace thymus {

std::string CsvRemedy::text() const
{
    return words + optionHint("--" + option + ' ' + value);
}

CsvRemedy CsvRemedy::skipRows()
{
    return {phrase("skip malformed rows"), phrase("Skip malformed rows"), "bad-rows", "skip"};
}

CsvRemedy CsvRemedy::padRows()
{
    return {phrase("pad short rows with missing cells"), phrase("Pad short rows"), "bad-rows", "pad"};
}

CsvRemedy CsvRemedy::plainQuotes()
{
    return {phrase("read the file without quotes"), phrase("Read without quotes"), "quote", "none"};
}

std::vector<CsvRemedy> csvRemediesIn(const std::string& refusal)
{
    std::vector remedies{CsvRemedy::skipRows(), CsvRemedy::padRows(), CsvRemedy::plainQuotes()};
    std::erase_if(remedies, [&](const CsvRemedy& remedy) { return refusal.find(remedy.words) == std::string::npos; });
    return remedies;
}

} // namespace thymus
