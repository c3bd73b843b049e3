#include "core/data/labels.h"

#include "core/base/parallel.h"
#include "core/base/text.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace thymus {
namespace {

/// Bytes that sort as the label should. A run of digits is led by its length, so that longer numbers come later.
std::string naturalKey(std::string_view label)
{
    std::string key;
    for (std::size_t at = 0; at < label.size();) {
        const char byte = label[at];
        if (byte < '0' || byte > '9') {
            key += byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
            ++at;
            continue;
        }
        const std::size_t end = std::min(label.find_first_not_of("0123456789", at), label.size());
        const std::size_t begin = std::min(label.find_first_not_of('0', at), end);
        key += {'0', static_cast<char>(std::min<std::size_t>(end - begin, 127))};
        key += label.substr(begin, end - begin);
        at = end;
    }
    return key;
}

/// A place among a few rising values, without the mispredicted branches of a binary search.
std::size_t placeAmong(std::span<const double> values, double number)
{
    constexpr std::size_t fewValues = 16;
    if (values.size() > fewValues)
        return std::ranges::lower_bound(values, number) - values.begin();
    std::size_t place = 0;
    for (const double value : values)
        place += value < number ? 1 : 0;
    return place;
}

} // namespace

std::vector<Code> sortNaturally(std::vector<std::string>& labels)
{
    struct Entry {
        double number;
        std::string key;
        Code code;
    };
    std::vector<Entry> entries;
    entries.reserve(labels.size());
    for (const std::string& label : labels) {
        entries.push_back({parseNumber(label).value_or(std::numeric_limits<double>::infinity()), naturalKey(label),
                           static_cast<Code>(entries.size())});
    }
    std::ranges::sort(entries, [&](const Entry& one, const Entry& other) {
        return std::tie(one.number, one.key, labels[one.code]) < std::tie(other.number, other.key, labels[other.code]);
    });
    std::vector<Code> places(labels.size());
    std::vector<std::string> sorted;
    sorted.reserve(labels.size());
    for (const Entry& entry : entries) {
        places[entry.code] = static_cast<Code>(sorted.size());
        sorted.push_back(std::move(labels[entry.code]));
    }
    labels = std::move(sorted);
    return places;
}

void recode(std::span<Code> codes, std::span<const Code> places)
{
    for (Code& code : codes)
        code = code == missingCode ? missingCode : places[code];
}

std::optional<std::vector<double>> distinctUpTo(std::span<const double> numbers, std::size_t limit)
{
    std::vector<double> values;
    for (const double number : numbers) {
        const std::size_t place = placeAmong(values, number);
        if ((place < values.size() && values[place] == number) || std::isnan(number))
            continue;
        if (values.size() == limit)
            return std::nullopt;
        values.insert(values.begin() + static_cast<std::ptrdiff_t>(place), number + 0.0);
    }
    return values;
}

ColumnPtr asNominal(const ColumnPtr& column, std::size_t limit)
{
    const Attribute& given = column->attribute();
    if (given.labels.size() > limit)
        return nullptr;
    if (given.type == ColumnType::Nominal)
        return column;

    Attribute attribute{given.name, ColumnType::Nominal, given.labels};
    attribute.reading = given.reading;
    Buffer<Code> codes(column->codes().begin(), column->codes().end());
    if (given.type == ColumnType::Text) {
        recode(codes, sortNaturally(attribute.labels));
        return std::make_shared<Column>(std::move(attribute), std::move(codes));
    }
    const std::span<const double> numbers = column->numbers();
    const std::optional<std::vector<double>> values = distinctUpTo(numbers, limit);
    if (!values)
        return nullptr;
    for (const double value : *values)
        attribute.labels.push_back(valueText(given.type, value));
    codes.resize(numbers.size());
    parallelBlocks(codes.size(), 65'536, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row)
            codes[row] = std::isnan(numbers[row]) ? missingCode : static_cast<Code>(placeAmong(*values, numbers[row]));
    });
    return std::make_shared<Column>(std::move(attribute), std::move(codes));
}

} // namespace thymus
