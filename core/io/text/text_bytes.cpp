#include "core/io/text/text_bytes.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/option_hint.h"
#include "core/base/text.h"
#include "core/io/text/byte_scan.h"

#include <QByteArrayView>
#include <uchardet.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>

namespace thymus {
namespace {

constexpr std::size_t largestFileInMemory = std::size_t{2} << 20;
constexpr std::size_t decodingStep = std::size_t{1} << 20;

/// Digits and plain letters tell the detector nothing. So it is shown the first lines that have other bytes.
std::string tellingBytes(const TextBytes& bytes)
{
    constexpr std::size_t wanted = 64'000;
    Buffer<char> scratch;
    std::string sample;
    for (std::size_t offset = 0; offset < bytes.size() && sample.size() < wanted; offset += decodingStep) {
        const std::string_view text = bytes.read(offset, decodingStep, scratch);
        for (std::size_t at = 0; at < text.size() && sample.size() < wanted;) {
            const std::size_t end = std::find_if(text.begin() + at, text.end(), isLineEnd) - text.begin();
            const std::string_view line = text.substr(at, end - at);
            if (std::ranges::any_of(line, [](char byte) { return (byte & 0x80) != 0; }))
                sample.append(line).push_back('\n');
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

TextBytes::TextBytes(Buffer<char> bytes) : m_size(bytes.size())
{
    bytes.resize(m_size + textPadding, '\0');
    const auto owner = std::make_shared<const Buffer<char>>(std::move(bytes));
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
    // With room to spare: the next piece is about as long, and fresh memory is slow to fill.
    if (scratch.capacity() < count + textPadding)
        scratch.reserve(count + count / 8 + textPadding);
    scratch.resize(count + textPadding);
    std::fill_n(scratch.data() + count, textPadding, '\0');
    std::ifstream file(m_path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(offset)).read(scratch.data(), static_cast<std::streamsize>(count));
    std::error_code failure;
    if (!file || std::filesystem::last_write_time(m_path, failure) != m_written)
        throw Error(phrase("The file has changed since it was opened. Open it again."));
    return {scratch.data(), count};
}

std::string TextBytes::whole() const
{
    Buffer<char> scratch;
    return std::string(read(0, m_size, scratch));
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

bool isWideText(std::string_view start)
{
    return static_cast<std::size_t>(std::ranges::count(start, '\0')) * 4 > start.size();
}

std::string guessEncoding(const TextBytes& bytes)
{
    Buffer<char> scratch;
    // Without a byte-order mark the detector takes this for ASCII.
    if (const std::string_view start = bytes.read(0, 64, scratch); isWideText(start) && isUtf8(start.substr(0, 4)))
        return start[0] == '\0' ? "UTF-16BE" : "UTF-16LE";
    const std::string sample = tellingBytes(bytes);
    const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
    uchardet_handle_data(detector.get(), sample.data(), sample.size());
    uchardet_data_end(detector.get());
    const std::string name = uchardet_get_charset(detector.get());
    if (name.empty())
        throw Error(
            phrase("The file is not UTF-8, and its encoding is not clear. Choose one, or save the file as UTF-8."));
    // The names that ICU lacks. The last is what the detector calls Windows' curly quotation marks.
    static const std::map<std::string, std::string> icuNames{
        {"UHC", "windows-949"}, {"MAC-CYRILLIC", "x-mac-cyrillic"}, {"MAC-CENTRALEUROPE", "windows-1252"}};
    return icuNames.contains(name) ? icuNames.at(name) : name;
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
            throw Error(phrase("The file cannot be read as %1. Choose another encoding%2.", encoding,
                               optionHint("--encoding")));
        text.append(output.data(), target);
    }
    return TextBytes(std::move(text));
}

} // namespace thymus
