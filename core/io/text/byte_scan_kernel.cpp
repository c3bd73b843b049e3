#include "core/io/text/byte_scan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/io/text/byte_scan_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void markWantedBytes(const std::uint8_t* text, std::size_t wordCount, std::string_view wanted, std::uint64_t* words)
{
    const hn::CappedTag<std::uint8_t, 64> tag;
    for (std::size_t word = 0; word < wordCount; ++word) {
        std::uint64_t bits = 0;
        for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(tag)) {
            const auto bytes = hn::LoadU(tag, text + word * 64 + lane);
            auto found = hn::FirstN(tag, 0);
            for (const char byte : wanted)
                found = hn::Or(found, hn::Eq(bytes, hn::Set(tag, static_cast<std::uint8_t>(byte))));
            std::uint64_t piece = 0;
            hn::StoreMaskBits(tag, found, reinterpret_cast<std::uint8_t*>(&piece));
            bits |= piece << lane;
        }
        words[word] = bits;
    }
}

std::size_t countEnds(const std::uint8_t* text, std::size_t size)
{
    const hn::CappedTag<std::uint8_t, 64> tag;
    const auto feed = hn::Set(tag, '\n');
    const auto carriage = hn::Set(tag, '\r');
    std::size_t count = 0;
    std::size_t at = 0;
    for (; at + hn::Lanes(tag) < size; at += hn::Lanes(tag)) {
        const auto bytes = hn::LoadU(tag, text + at);
        const auto loneReturn = hn::AndNot(hn::Eq(hn::LoadU(tag, text + at + 1), feed), hn::Eq(bytes, carriage));
        count += hn::CountTrue(tag, hn::Or(hn::Eq(bytes, feed), loneReturn));
    }
    for (; at < size; ++at)
        count += text[at] == '\n' || (text[at] == '\r' && (at + 1 == size || text[at + 1] != '\n')) ? 1 : 0;
    return count;
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

static_assert(std::endian::native == std::endian::little, "The reader takes a word's low byte for its first");

HWY_EXPORT(markWantedBytes);
HWY_EXPORT(countEnds);

std::size_t countLineEnds(std::string_view text)
{
    return HWY_DYNAMIC_DISPATCH(countEnds)(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
}

ByteMarks::ByteMarks(std::string_view text, std::string_view wanted) : m_words(text.size() / 64 + 1)
{
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    HWY_DYNAMIC_DISPATCH(markWantedBytes)(bytes, m_words.size(), wanted, m_words.data());
    const std::uint64_t end = std::uint64_t{1} << (text.size() % 64);
    m_words.back() = (m_words.back() & (end - 1)) | end;
}

} // namespace thymus
#endif
