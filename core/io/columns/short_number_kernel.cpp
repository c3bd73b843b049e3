#include "core/io/columns/short_number_kernel.h"

#include "core/io/text/byte_scan.h"

#include <algorithm>
#include <cstring>
#include <limits>

#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/io/columns/short_number_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint64_t, 8> du;
constexpr hn::CappedTag<double, 8> dd;
using Words = hn::Vec<decltype(du)>;
using Numbers = hn::Vec<decltype(dd)>;
constexpr std::uint64_t ones = 0x0101010101010101;

HWY_INLINE Words masked(Words words, std::uint64_t mask)
{
    return hn::And(words, hn::Set(du, mask));
}

/// For whole numbers below 2^52.
HWY_INLINE Numbers asNumbers(Words words)
{
    const Numbers offset = hn::Set(dd, 0x1p52);
    return hn::Sub(hn::Or(hn::BitCast(dd, words), offset), offset);
}

/// A digit in each byte, the first in the lowest. Neighbours join into pairs, and those into fours.
HWY_INLINE Numbers valueOfDigits(Words digits)
{
    const Words tens = hn::Add(hn::ShiftLeft<3>(digits), hn::ShiftLeft<1>(digits));
    const Words pairs = masked(hn::Add(tens, hn::ShiftRight<8>(digits)), 0x00FF00FF00FF00FF);
    const Words hundreds = hn::Add(hn::Add(hn::ShiftLeft<6>(pairs), hn::ShiftLeft<5>(pairs)), hn::ShiftLeft<2>(pairs));
    const Words fours = hn::Add(hundreds, hn::ShiftRight<16>(pairs));
    return hn::MulAdd(asNumbers(masked(fours, 0xFFFF)), hn::Set(dd, 1e4),
                      asNumbers(masked(hn::ShiftRight<32>(fours), 0xFFFF)));
}

/// A word holds a cell's characters less '0' in its high bytes. The digits and the power of ten are both exact, so
/// their quotient is correctly rounded (Clinger, 1990).
HWY_INLINE Numbers valueOfWords(Words words, std::uint64_t mark)
{
    const Words zero = hn::Zero(du);
    const Words one = hn::Set(du, 1);
    const Words apart = hn::Xor(words, hn::Set(du, ones * mark));
    const Words marks = hn::ShiftRight<7>(masked(hn::AndNot(apart, hn::Sub(apart, hn::Set(du, ones))), ones * 0x80));
    // The digits before the first mark move up by one byte, over it. A second mark stays, and is no digit.
    const Words first = hn::And(marks, hn::Sub(zero, marks));
    const Words through = hn::IfThenZeroElse(hn::Eq(marks, zero), hn::Sub(hn::ShiftLeft<8>(first), one));
    const Words digits = hn::Or(hn::AndNot(through, words), hn::And(through, hn::ShiftLeft<8>(words)));

    const auto factorIfMarkIn = [&](std::uint64_t bytes, double factor) HWY_ATTR {
        return hn::IfThenElse(hn::RebindMask(dd, hn::Eq(masked(first, bytes), zero)), hn::Set(dd, 1),
                              hn::Set(dd, factor));
    };
    const Numbers power =
        hn::Mul(hn::Mul(factorIfMarkIn(0x00FF00FF00FF00FF, 10), factorIfMarkIn(0x0000FFFF0000FFFF, 100)),
                factorIfMarkIn(0xFFFFFFFF, 1e4));
    const Words aboveNine = masked(hn::Or(digits, hn::Add(digits, hn::Set(du, ones * 0x76))), ones * 0x80);
    // A mark alone cannot be told from "0." here.
    const auto valid = hn::AndNot(hn::Eq(words, hn::Set(du, mark << 56)), hn::Eq(aboveNine, zero));
    return hn::IfThenElse(hn::RebindMask(dd, valid), hn::Div(valueOfDigits(digits), power),
                          hn::Set(dd, std::numeric_limits<double>::quiet_NaN()));
}

bool parseShortNumberLanes(const std::string_view* cells, std::size_t stride, std::size_t count, char decimal,
                           double* numbers)
{
    constexpr std::size_t chunk = 64;
    static constexpr char blank[textPadding] = {};
    HWY_ALIGN std::uint64_t words[chunk + 8];
    HWY_ALIGN std::uint64_t signs[chunk + 8];
    HWY_ALIGN double values[chunk];
    Numbers sum = hn::Zero(dd);
    for (std::size_t begin = 0; begin < count; begin += chunk) {
        const std::size_t size = std::min(chunk, count - begin);
        for (std::size_t row = 0; row < size; ++row, cells += stride) {
            const char* text = cells->data() != nullptr ? cells->data() : blank;
            const std::uint64_t negative = text[0] == '-' ? 1 : 0;
            const std::uint64_t length = cells->size() - negative;
            std::uint64_t word = 0;
            std::memcpy(&word, text + negative, sizeof word);
            const std::uint64_t unfit = -static_cast<std::uint64_t>(length - 1 >= 8);
            words[row] = (word ^ (ones * '0')) << ((64 - 8 * length) & 63) | unfit;
            signs[row] = negative << 63;
        }
        std::fill_n(words + size, 8, 0);
        std::fill_n(signs + size, 8, 0);
        for (std::size_t row = 0; row < size; row += hn::Lanes(du)) {
            const Numbers magnitudes = valueOfWords(hn::Load(du, words + row), decimal ^ '0');
            sum = hn::Add(sum, magnitudes);
            hn::Store(hn::Or(magnitudes, hn::BitCast(dd, hn::Load(du, signs + row))), dd, values + row);
        }
        std::copy_n(values, size, numbers + begin);
    }
    return hn::AllTrue(dd, hn::Eq(sum, sum));
}

} // namespace
} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(parseShortNumberLanes);

bool parseShortNumbers(const std::string_view* cells, std::size_t stride, std::size_t count, char decimal,
                       double* numbers)
{
    return HWY_DYNAMIC_DISPATCH(parseShortNumberLanes)(cells, stride, count, decimal, numbers);
}

} // namespace thymus
#endif
