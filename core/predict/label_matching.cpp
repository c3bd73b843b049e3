#include "core/predict/label_matching.h"

#include "core/base/text.h"
#include "core/io/columns/spellings.h"
#include "core/io/columns/written_numbers.h"

namespace thymus {
namespace {

template <NameIndex::KeyOf KeyOf>
std::string numberOrKey(std::string_view label)
{
    const std::string key = KeyOf(label);
    const std::optional<double> number = numberOfLabel(key);
    return number ? formatNumber(*number) : key;
}

} // namespace

NameIndex::KeyOf labelMatchKeyOf(const Attribute& trained)
{
    // A model without a reading was trained with blanks and underscores counting as differences.
    return trained.reading ? numberOrKey<wordKey> : numberOrKey<spellingKey>;
}

std::optional<double> numberOfLabel(const std::string& label)
{
    constexpr std::size_t exactDigits = 15;
    const bool plain = label.size() <= exactDigits && label.find('e') == std::string::npos;
    return plain ? parseWrittenNumber(label, '.') : std::nullopt;
}

} // namespace thymus
