#pragma once

#include "core/base/buffer.h"
#include "core/base/run_context.h"

#include <filesystem>
#include <string_view>

namespace thymus {

/// Bytes to be read piece by piece from any thread. A large file stays on the disk: mapping it would add its size
/// to the process, and crash if another program cut it short.
class TextBytes {
public:
    explicit TextBytes(std::string text);
    explicit TextBytes(Buffer<char> bytes);
    explicit TextBytes(const std::filesystem::path& path);

    std::size_t size() const { return m_size; }
    /// At most `count` bytes, followed by `textPadding` readable ones. They may lie in `scratch`.
    std::string_view read(std::size_t offset, std::size_t count, Buffer<char>& scratch) const;
    std::string whole() const;
    /// The same bytes, in memory.
    TextBytes copy(std::size_t offset, std::size_t count) const;

private:
    TextBytes() = default;

    /// Keeps `m_text` alive. Both are null for bytes that stay on the disk.
    std::shared_ptr<const void> m_owner;
    const char* m_text = nullptr;
    std::filesystem::path m_path;
    std::filesystem::file_time_type m_written;
    std::size_t m_size = 0;
};

/// Thrown when bytes that were taken for UTF-8 turn out not to be.
class NotUtf8 : public std::exception {};

bool isUtf8(std::string_view bytes);
/// Zero bytes are valid UTF-8, but so many of them are UTF-16 or UTF-32.
bool isWideText(std::string_view start);
/// uchardet's answer, for bytes that are not UTF-8.
std::string guessEncoding(const TextBytes& bytes);
/// As UTF-8. Throws `UsageError` for an unknown encoding.
TextBytes decoded(const TextBytes& bytes, const std::string& encoding, const RunContext& context);

} // namespace thymus
