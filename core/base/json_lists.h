#pragma once

#include "core/base/json.h"

#include <nlohmann/json.hpp>

#include <span>

namespace thymus {

template <class Range, class Convert>
Json listOf(const Range& items, Convert convert)
{
    Json list = Json::array();
    for (const auto& item : items)
        list.push_back(std::invoke(convert, item));
    return list;
}

template <class Convert>
auto fromList(const Json& list, Convert convert)
{
    std::vector<decltype(convert(list))> items;
    for (const Json& item : list)
        items.push_back(convert(item));
    return items;
}

/// Long arrays of numbers are stored as little-endian bytes in Base64: exact, compact, and able to hold NaN.
template <class Number>
Json packed(std::span<const Number> numbers);
template <class Number>
Json packed(const std::vector<Number>& numbers)
{
    return packed(std::span(numbers));
}
template <class Number>
std::vector<Number> unpacked(const Json& json);

} // namespace thymus
