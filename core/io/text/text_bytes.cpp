#include "core/io/text/text_bytes.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/text/byte_scan.h"

#include <QByteArrayView>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace thymus {
namespace {

constexpr std::size_t largestFileInMemory = std::size_t{2} << 20;
constexpr std::size_t decodingStep = std::size_t{1} << 20;

/// The detector looks at a few kilobytes only, and digits tell it nothing. So it is shown the cells with other bytes.
std::string tellingBytes(const TextBytes& bytes)
{
    constexpr std::size_t wanted = 8000;
    Buffer<char> scratch;
    std::string sample;
    for (std::size_t offset = 0; offset < bytes.size() && sample.size() < wanted; offset += decodingStep) {
        const std::string_view text = bytes.read(offset, decodingStep, scratch);
        // UTF-16 and UTF-32 cannot be cut at single bytes.
        if (offset == 0 && text.substr(0, 1000).find('\0') != std::string_view::npos)
            return std::string(text.substr(0, wanted));
        for (std::size_t at = 0; at < text.size() && sample.size() < wanted;) {
            const std::size_t end = std::min(text.find_first_of(",;\t\r\n", at), text.size());
            const std::string_view cell = text.substr(at, end - at);
            if (std::ranges::any_of(cell, [](char byte) { return (byte & 0x80) != 0; }))
                sample.append(cell).push_back(' ');
            at = end + 1;
        }
    }
    return sample;
}

} // namespace

TextBytes::TextBytes(std::string text) : m_size(text.size())
{
    text.append(textPadding, '\0');
    const auto owner = std::make_shared<const std::string>(std::move(text));
    m_owner = owner;
    m_text = owner->data();
}

TextBytes::TextBytes(const std::filesystem::path& path) : m_path(path)
{
    std::error_code failure;
    m_size = std::filesystem::file_size(path, failure);
    if (failure || m_size <= largestFileInMemory || !std::ifstream(path))
        *this = TextBytes(std::string(FileBytes(path).view()));
    else
        m_written = std::filesystem::last_write_time(path, failure);
}

std::string_view TextBytes::read(std::size_t offset, std::size_t count, Buffer<char>& scratch) const
{
    offset = std::min(offset, m_size);
    count = std::min(count, m_size - offset);
    if (m_text != nullptr)
        return {m_text + offset, count};

    scratch.clear();
    scratch.resize(count + textPadding);
    std::fill_n(scratch.data() + count, textPadding, '\0');
    std::ifstream file(m_path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(offset)).read(scratch.data(), static_cast<std::streamsize>(count));
    std::error_code failure;
    if (!file || std::filesystem::last_write_time(m_path, failure) != m_written)
        throw Error(phrase("The file has changed since it was opened. Open it again."));
    return {scratch.data(), count};
}

TextBytes TextBytes::copy(std::size_t offset, std::size_t count) const
{
    const auto scratch = std::make_shared<Buffer<char>>();
    const std::string_view text = read(offset, count, *scratch);
    TextBytes part;
    part.m_owner = m_owner ? m_owner : scratch;
    part.m_text = text.data();
    part.m_size = text.size();
    return part;
}

bool isUtf8(std::string_view bytes)
{
    return QByteArrayView(bytes).isValidUtf8();
}

std::string guessEncoding(const TextBytes& bytes)
{
    const std::string sample = tellingBytes(bytes);
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), sample.data(), static_cast<std::int32_t>(sample.size()), &status);
    const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
    // ICU gives 10 to every encoding that is merely possible, as with one accent in a whole file.
    const bool known = match != nullptr && ucsdet_getConfidence(match, &status) > 10;
    return known ? ucsdet_getName(match, &status) : "windows-1252";
}

TextBytes decoded(const TextBytes& bytes, const std::string& encoding, const RunContext& context)
{
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer from(ucnv_open(encoding.c_str(), &status));
    const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
    if (U_FAILURE(status) != 0)
        throw UsageError(phrase("\"%1\" is not a known encoding. Try UTF-8, windows-1252 or GB18030.", encoding));

    std::string text;
    Buffer<char> scratch;
    Buffer<char> output(4 * std::min(decodingStep, bytes.size()) + textPadding);
    std::array<UChar, 1024> pivot{};
    UChar* pivotSource = pivot.data();
    UChar* pivotTarget = pivot.data();
    for (std::size_t offset = 0; offset < bytes.size(); offset += decodingStep) {
        context.throwIfStopped();
        const std::string_view piece = bytes.read(offset, decodingStep, scratch);
        const char* source = piece.data();
        char* target = output.data();
        ucnv_convertEx(to.getAlias(), from.getAlias(), &target, target + output.size(), &source, source + piece.size(),
                       pivot.data(), &pivotSource, &pivotTarget, pivot.data() + pivot.size(), 0,
                       static_cast<UBool>(offset + piece.size() == bytes.size()), &status);
        if (U_FAILURE(status) != 0)
            throw Error(phrase("The file cannot be read as %1. Name its encoding with --encoding.", encoding));
        text.append(output.data(), target);
    }
    return TextBytes(std::move(text));
}

} // namespace thymus
