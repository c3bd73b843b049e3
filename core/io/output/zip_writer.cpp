#include "core/io/output/zip_writer.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <zip.h>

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

} // namespace thymus
