#include "tests/fuzz/json_damage.h"

#include "core/base/json.h"
#include "core/base/random.h"

#include <nlohmann/json.hpp>

namespace thymus::test {
namespace {

/// Walks down at random, so that a long array is no likelier to be hit than a single field.
Json& somePart(Json& whole, Random& random)
{
    Json* part = &whole;
    while (part->is_structured() && !part->empty() && (part == &whole || random.below(8) > 0))
        part = &*std::next(part->begin(), static_cast<std::ptrdiff_t>(random.below(part->size())));
    return *part;
}

void damagePart(Json& part, Random& random)
{
    static const Json extremes = Json::parse(R"([null, true, "", [], {}, 0, 1, 2, -1, -2, 0.5, 255, 32768, 2147483648,
        4294967296, 18446744073709551615, 1e-320, 1e-300, 1e99, -1e99, 1e300, 1.7e308, -1.7e308])");
    const bool keepsKind = random.below(3) > 0;
    if (keepsKind && part.is_structured() && !part.empty()) {
        const auto item = std::next(part.begin(), static_cast<std::ptrdiff_t>(random.below(part.size())));
        if (part.is_array() && random.below(2) == 0)
            part.push_back(Json(*item));
        else
            part.erase(item);
    } else if (keepsKind && part.is_string() && !part.get_ref<std::string&>().empty()) {
        std::string& text = part.get_ref<std::string&>();
        text.replace(random.below(text.size()), random.below(3), random.below(4), "A/9f"[random.below(4)]);
    } else if (keepsKind && part.is_number_unsigned()) {
        part = part.get<std::uint64_t>() + random.below(5) - 2;
    } else {
        part = extremes[random.below(extremes.size())];
    }
}

} // namespace

std::string damagedJson(std::string_view text, std::uint64_t seed)
{
    Json whole = Json::parse(text, nullptr, false);
    if (whole.is_discarded())
        return std::string(text);
    Random random(seed);
    if (random.below(6) == 0) {
        Json copy = somePart(whole, random);
        somePart(whole, random) = std::move(copy);
    } else {
        damagePart(somePart(whole, random), random);
    }
    return jsonText(whole);
}

} // namespace thymus::test
