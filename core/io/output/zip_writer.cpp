#include "core/io/output/zip_writer.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <zip.h>

#include <fstream>
#include <memory>

namespace thymus {

std::string zipped(const std::vector<std::pair<std::string, std::string>>& files)
{
    const auto require = [](bool done) {
        if (!done)
            throw Error(phrase("There is not enough memory to pack the file."));
    };
    const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> memory(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr),
                                                     zip_discard);
    require(archive != nullptr);
    // Otherwise closing the archive would free the bytes.
    zip_source_keep(memory.get());
    for (const auto& [name, bytes] : files) {
        zip_source_t* source = zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0);
        require(zip_file_add(archive.get(), name.c_str(), source, ZIP_FL_ENC_UTF_8) >= 0);
    }
    require(zip_close(archive.get()) == 0 && archive.release() != nullptr);

    zip_stat_t status{};
    require(zip_source_stat(memory.get(), &status) == 0 && zip_source_open(memory.get()) == 0);
    std::string bytes(status.size, '\0');
    require(zip_source_read(memory.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
    return bytes;
}

void rewriteZipMember(const std::filesystem::path& archive, const std::string& name,
                      const std::function<void(std::string old, const ByteSink& sink)>& rewrite)
{
    std::unique_ptr<zip_t, void (*)(zip_t*)> opened(zip_open(archive.string().c_str(), 0, nullptr), zip_discard);
    const auto require = [&](bool done) {
        if (!done)
            throw Error(phrase("Cannot write %1: %2", archive.string(),
                               opened ? zip_strerror(opened.get()) : phrase("it cannot be opened.")));
    };
    zip_stat_t status{};
    require(opened && zip_stat(opened.get(), name.c_str(), 0, &status) == 0);
    std::string old(status.size, '\0');
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> member(zip_fopen_index(opened.get(), status.index, 0),
                                                             zip_fclose);
    require(member && zip_fread(member.get(), old.data(), old.size()) == std::ssize(old));
    member.reset();

    // Not `writeFile`, which would wait for the disk.
    const std::filesystem::path unpacked = archive.string() + ".member";
    std::ofstream file(unpacked, std::ios::binary);
    rewrite(std::move(old), [&](std::string_view bytes) { file.write(bytes.data(), std::ssize(bytes)); });
    file.close();
    if (!file)
        throw Error(phrase("Cannot write %1: %2", unpacked.string(), phrase("the disk may be full.")));

    // libzip's own level takes several times as long, and it keeps that level for a member that is only replaced.
    constexpr zip_uint32_t level = 1;
    require(zip_delete(opened.get(), status.index) == 0);
    zip_source_t* source = zip_source_file(opened.get(), unpacked.string().c_str(), 0, -1);
    const zip_int64_t added = source != nullptr ? zip_file_add(opened.get(), name.c_str(), source, 0) : -1;
    require(added >= 0 && zip_set_file_compression(opened.get(), added, ZIP_CM_DEFLATE, level) == 0);
    require(zip_close(opened.get()) == 0 && opened.release() != nullptr);
}

} // namespace thymus
