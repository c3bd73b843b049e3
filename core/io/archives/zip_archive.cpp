#include "core/io/archives/zip_archive.h"

#include "core/base/error.h"
#include "core/base/large_buffer.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"
#include "core/io/text/byte_scan.h"

#include <QtEndian>
#include <libdeflate.h>
#include <zip.h>

#include <utility>

// libdeflate unpacks a whole buffer several times as fast as zlib, which libzip would use.
namespace thymus {
namespace {

constexpr std::size_t maxUnpackedBytes = maxUnpackedMegabytes << 20;

Error damagedArchive()
{
    return Error(phrase("The file is damaged or cut short. Download or save it again."));
}

Error unpacksTooFar()
{
    return Error(
        phrase("The file unpacks to more than the limit of %1 MB. Use an unpacked CSV file.", maxUnpackedMegabytes));
}

auto makeInflater()
{
    std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater)
        throw std::bad_alloc();
    return inflater;
}

/// With room for the padding that a `TextBytes` adds.
Buffer<char> bufferFor(std::size_t size)
{
    Buffer<char> bytes;
    allocateLarge(bytes, size + textPadding);
    bytes.resize(size);
    return bytes;
}

} // namespace

ZipArchive::ZipArchive(const TextBytes& bytes) : m_bytes(bytes.copy(0, bytes.size()))
{
    Buffer<char> unused;
    const std::string_view all = m_bytes.read(0, m_bytes.size(), unused);
    zip_source_t* source = zip_source_buffer_create(all.data(), all.size(), 0, nullptr);
    zip_t* archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr;
    if (archive == nullptr) {
        zip_source_free(source);
        throw damagedArchive();
    }
    m_archive.reset(archive, zip_discard);
}

std::vector<ZipArchive::Member> ZipArchive::members() const
{
    std::vector<Member> found;
    for (zip_int64_t index = 0; index < zip_get_num_entries(m_archive.get(), 0); ++index) {
        if (zip_stat_t entry; zip_stat_index(m_archive.get(), index, 0, &entry) == 0)
            found.push_back({entry.name, entry.size});
    }
    return found;
}

bool ZipArchive::contains(const std::string& name) const
{
    return zip_name_locate(m_archive.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
}

Buffer<char> ZipArchive::unpacked(const std::string& name) const
{
    zip_stat_t entry;
    if (zip_stat(m_archive.get(), name.c_str(), 0, &entry) != 0 &&
        zip_stat(m_archive.get(), name.c_str(), ZIP_FL_NOCASE, &entry) != 0)
        throw damagedArchive();
    if (entry.size > maxUnpackedBytes)
        throw unpacksTooFar();
    if (entry.encryption_method != ZIP_EM_NONE)
        throw Error(phrase("The archive has a password. Unpack it first."));
    const bool deflated = entry.comp_method == ZIP_CM_DEFLATE;
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(m_archive.get(), entry.index, deflated ? ZIP_FL_COMPRESSED : 0), zip_fclose);
    if (!file)
        throw Error(phrase("The archive is damaged, or packed in a way that Thymus does not know. Unpack it first."));
    Buffer<char> bytes = bufferFor(deflated ? std::min<std::size_t>(entry.comp_size, m_bytes.size()) : entry.size);
    if (zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes))
        throw damagedArchive();
    if (deflated) {
        const Buffer<char> packed = std::exchange(bytes, bufferFor(entry.size));
        if (libdeflate_deflate_decompress(makeInflater().get(), packed.data(), packed.size(), bytes.data(),
                                          bytes.size(), nullptr) != LIBDEFLATE_SUCCESS)
            throw damagedArchive();
    }
    if (libdeflate_crc32(0, bytes.data(), bytes.size()) != entry.crc)
        throw damagedArchive();
    return bytes;
}

Buffer<char> gunzipped(std::string_view bytes, const RunContext& context)
{
    constexpr std::size_t sizeField = 4;
    constexpr std::size_t bestRatio = 1032;
    if (bytes.size() < sizeField)
        throw damagedArchive();
    // The file ends with the size of its last member, which is usually its only one.
    const std::size_t stated = qFromLittleEndian<quint32>(bytes.data() + bytes.size() - sizeField);
    Buffer<char> text = bufferFor(std::min({stated + 1, bestRatio * bytes.size(), maxUnpackedBytes}));
    const auto inflater = makeInflater();
    std::size_t filled = 0;
    while (bytes.starts_with("\x1F\x8B")) {
        context.throwIfStopped();
        std::size_t taken = 0;
        std::size_t made = 0;
        const libdeflate_result result = libdeflate_gzip_decompress_ex(
            inflater.get(), bytes.data(), bytes.size(), text.data() + filled, text.size() - filled, &taken, &made);
        if (result == LIBDEFLATE_SUCCESS) {
            bytes.remove_prefix(taken);
            filled += made;
        } else if (result != LIBDEFLATE_INSUFFICIENT_SPACE) {
            throw damagedArchive();
        } else if (text.size() == maxUnpackedBytes) {
            throw unpacksTooFar();
        } else {
            const Buffer<char> before = std::exchange(text, bufferFor(std::min(4 * text.size(), maxUnpackedBytes)));
            std::copy_n(before.data(), filled, text.data());
        }
    }
    text.resize(filled);
    return text;
}

} // namespace thymus
