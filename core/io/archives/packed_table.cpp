#include "core/io/archives/packed_table.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/archives/zip_archive.h"
#include "core/io/formats.h"
#include "core/io/records/cell_text.h"

#include <algorithm>

namespace thymus {
namespace {

void refuseNestedArchive(const TableSource& source)
{
    if (source.path.empty())
        throw Error(phrase("This is an archive inside an archive. Unpack it first."));
}

OpenedTable openUnpacked(const TableSource& source, Buffer<char> bytes)
{
    return openTable({TextBytes(std::move(bytes)), {}, source.options, source.context, source.expectedNames});
}

/// The likeliest first. Text files and archives come last, since they are often notes or older versions.
std::vector<std::string> tablesIn(const ZipArchive& archive)
{
    std::vector<ZipArchive::Member> members = archive.members();
    std::erase_if(members, [](const ZipArchive::Member& member) {
        const std::string file = member.name.substr(member.name.rfind('/') + 1);
        return file.empty() || file.starts_with('.') || member.name.starts_with("__MACOSX/");
    });
    if (members.size() > 1)
        std::erase_if(members,
                      [](const ZipArchive::Member& member) { return readerByExtension(member.name) == nullptr; });
    std::ranges::stable_sort(members, std::greater(), [](const ZipArchive::Member& member) {
        const std::string extension = extensionOf(member.name);
        return std::tuple(extension != ".zip" && extension != ".gz", extension != ".txt", member.size);
    });
    std::vector<std::string> names;
    std::ranges::transform(members, std::back_inserter(names), &ZipArchive::Member::name);
    return names;
}

} // namespace

bool isGzip(const TableSource& source)
{
    return source.start().starts_with("\x1F\x8B");
}

OpenedTable openGzip(const TableSource& source)
{
    refuseNestedArchive(source);
    Buffer<char> scratch;
    return openUnpacked(source, gunzipped(source.bytes.read(0, source.bytes.size(), scratch), source.context));
}

bool isZip(const TableSource& source)
{
    return ZipArchive::startsOne(source.start());
}

OpenedTable openZip(const TableSource& source)
{
    refuseNestedArchive(source);
    const ZipArchive archive(source.bytes);
    const std::vector<std::string> names = tablesIn(archive);
    if (names.empty())
        throw Error(phrase("The archive holds no table. Unpack a folder of images or texts first."));
    const std::string& wanted = source.options.member;
    const auto endsInWanted = [&](const std::string& name) { return name.ends_with('/' + wanted); };
    const bool byFileName = std::ranges::count(names, wanted) == 0 && std::ranges::count_if(names, endsInWanted) == 1;
    const std::string& name = wanted.empty() ? names[0]
                              : byFileName   ? *std::ranges::find_if(names, endsInWanted)
                                             : names[namedPart(names, wanted)];
    OpenedTable table = namingFile(name, [&] { return openUnpacked(source, archive.unpacked(name)); });
    table.format.settings.member = name;
    table.format.members = names;
    if (wanted.empty() && names.size() > 1) {
        table.findings.push_back(
            {Finding::Level::Note, phrase("\"%1\" was read. The archive has: %2.", name, listedBriefly(names, 5))});
    }
    return table;
}

} // namespace thymus
