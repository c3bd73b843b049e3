#include "core/io/text/bare_cells_kernel.h"

#include <bit>
#include <utility>

#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/io/text/bare_cells_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each of 64 bytes.
struct ByteKinds {
    std::uint64_t comma = 0;
    std::uint64_t lineEnd = 0;
    std::uint64_t figure = 0;
    std::uint64_t minus = 0;
    std::uint64_t space = 0;
    std::uint64_t formula = 0;
    std::uint64_t quoted = 0;
};

HWY_INLINE ByteKinds kindsOf(const char* text)
{
    const hn::CappedTag<std::int8_t, 64> d;
    ByteKinds kinds;
    for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(d)) {
        const auto bytes = hn::LoadU(d, reinterpret_cast<const std::int8_t*>(text) + lane);
        const auto is = [&](char byte) HWY_ATTR { return hn::Eq(bytes, hn::Set(d, byte)); };
        const auto mark = [&](std::uint64_t& bits, auto mask) HWY_ATTR {
            std::uint64_t piece = 0;
            hn::StoreMaskBits(d, mask, reinterpret_cast<std::uint8_t*>(&piece));
            bits |= piece << lane;
        };
        const auto digit = hn::And(hn::Gt(bytes, hn::Set(d, '0' - 1)), hn::Lt(bytes, hn::Set(d, '9' + 1)));
        mark(kinds.comma, is(','));
        mark(kinds.lineEnd, hn::Or(is('\n'), is('\r')));
        mark(kinds.figure, hn::Or(digit, is('.')));
        mark(kinds.minus, is('-'));
        mark(kinds.space, is(' '));
        mark(kinds.formula, hn::Or(hn::Or(is('='), is('+')), is('@')));
        mark(kinds.quoted, hn::Or(hn::Or(hn::Or(is('"'), is('\'')), hn::Or(is(';'), is('\t'))), is('%')));
    }
    return kinds;
}

/// Moves each bit to the next byte, and the last one on to the next 64.
HWY_INLINE std::uint64_t following(std::uint64_t bits, std::uint64_t& carry)
{
    return bits << 1 | std::exchange(carry, bits >> 63);
}

std::optional<std::size_t> countBareCommas(std::string_view text)
{
    std::size_t commas = 0;
    std::uint64_t edgeCarry = 1;
    std::uint64_t spaceCarry = 0;
    std::uint64_t signCarry = 0;
    for (std::size_t at = 0; at <= text.size(); at += 64) {
        const ByteKinds kinds = kindsOf(text.data() + at);
        const std::uint64_t inside =
            text.size() - at < 64 ? (std::uint64_t{1} << (text.size() - at)) - 1 : ~std::uint64_t{0};
        const std::uint64_t edges = kinds.comma | kinds.lineEnd | ~inside;
        const std::uint64_t starts = following(edges, edgeCarry) & inside;
        const std::uint64_t figures = kinds.figure & inside;
        // Adding carries a cell's sign along its figures, to the byte after them, which must end the cell.
        const std::uint64_t carried = figures + following(kinds.minus & starts, signCarry);
        signCarry |= carried < figures ? 1 : 0;
        if (((kinds.quoted & inside) | (starts & (kinds.space | kinds.formula)) |
             (edges & following(kinds.space & inside, spaceCarry)) | (carried & ~figures & ~edges)) != 0)
            return std::nullopt;
        commas += std::popcount(kinds.comma & inside);
    }
    return commas;
}

} // namespace
} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(countBareCommas);

std::optional<std::size_t> commasBetweenBareCells(std::string_view text)
{
    return HWY_DYNAMIC_DISPATCH(countBareCommas)(text);
}

} // namespace thymus
#endif
