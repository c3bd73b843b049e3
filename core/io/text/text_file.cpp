#include "core/io/text/text_file.h"

#include "core/io/text/text_bytes.h"

namespace thymus {

std::string readTextFile(const std::filesystem::path& path, const RunContext& context, const std::string& encoding)
{
    const TextBytes bytes(path);
    std::string text = bytes.whole();
    if (!encoding.empty() || !isUtf8(text) || isWideText(text))
        text = decoded(bytes, encoding.empty() ? guessEncoding(bytes) : encoding, context).whole();
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with(byteOrderMark))
        text.erase(0, byteOrderMark.size());
    return text;
}

} // namespace thymus
