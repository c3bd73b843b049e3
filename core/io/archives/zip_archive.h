#pragma once

#include "core/io/text/text_bytes.h"

struct zip;

namespace thymus {

class ZipArchive {
public:
    struct Member {
        std::string name;
        std::size_t size = 0;
    };

    static bool startsOne(std::string_view bytes) { return bytes.starts_with("PK\x03\x04"); }

    /// Throws `Error` if it is damaged.
    explicit ZipArchive(const TextBytes& bytes);

    std::vector<Member> members() const;
    bool contains(const std::string& name) const;
    /// Throws `Error` if the member is absent, damaged, locked or past the limit.
    Buffer<char> unpacked(const std::string& name) const;

private:
    TextBytes m_bytes;
    std::shared_ptr<zip> m_archive;
};

/// All members of a gzip file, one after the other.
Buffer<char> gunzipped(std::string_view bytes, const RunContext& context);

} // namespace thymus
