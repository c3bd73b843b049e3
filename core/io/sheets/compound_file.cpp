#include "core/io/sheets/compound_file.h"

#include "core/io/columns/written_numbers.h"

namespace thymus {
namespace {

/// Numbers from here on end a chain or mark a free sector.
constexpr quint32 firstSpecialSector = 0xFFFFFFFA;

/// Equally long sectors, and a table that gives the next one after each.
struct SectorChains {
    std::string_view sectors;
    std::size_t sectorSize = 0;
    std::string table = {};

    std::string_view sector(quint32 number) const
    {
        if (number * sectorSize >= sectors.size())
            refuseDamagedWorkbook();
        return sectors.substr(number * sectorSize, sectorSize);
    }

    std::string chain(quint32 number) const
    {
        std::string bytes;
        for (; number < firstSpecialSector; number = littleEndianAt<quint32>(table, std::size_t{4} * number)) {
            // Only a loop is longer than all sectors together.
            if (bytes.append(sector(number)).size() > sectors.size())
                refuseDamagedWorkbook();
        }
        return bytes;
    }
};

SectorChains chainsOfFile(std::string_view file)
{
    const auto shift = littleEndianAt<quint16>(file, 30);
    if ((shift != 9 && shift != 12) || file.size() >> shift == 0)
        refuseDamagedWorkbook();
    const std::size_t size = std::size_t{1} << shift;
    SectorChains chains{file.substr(size), size};
    // The header lists the first 109 of the table's sectors. Each further list ends with the place of the next.
    std::string places(file.substr(76, std::size_t{109} * 4));
    for (auto next = littleEndianAt<quint32>(file, 68); next < firstSpecialSector && places.size() < file.size();) {
        const std::string_view list = chains.sector(next);
        next = littleEndianAt<quint32>(list, size - 4);
        places += list.substr(0, size - 4);
    }
    const std::size_t count = std::min<std::size_t>(littleEndianAt<quint32>(file, 44), file.size() / size);
    for (std::size_t index = 0; index < count; ++index)
        chains.table += chains.sector(littleEndianAt<quint32>(places, 4 * index));
    return chains;
}

} // namespace

std::optional<std::string> compoundStream(std::string_view file, std::string_view lowerCaseName)
{
    constexpr std::size_t entrySize = 128;
    constexpr char streamType = 2;
    const SectorChains chains = chainsOfFile(file);
    const std::string directory = chains.chain(littleEndianAt<quint32>(file, 48));
    for (std::size_t at = 0; at + entrySize <= directory.size(); at += entrySize) {
        std::string name = directory.substr(at, std::min<std::size_t>(littleEndianAt<quint16>(directory, at + 64), 64));
        std::erase(name, '\0');
        if (directory[at + 66] != streamType || asciiLowered(name) != lowerCaseName)
            continue;
        const auto start = littleEndianAt<quint32>(directory, at + 116);
        const auto size = littleEndianAt<quint32>(directory, at + 120);
        if (size >= littleEndianAt<quint32>(file, 56))
            return chains.chain(start).substr(0, size);
        // Short streams lie in small sectors inside the first entry's stream.
        const std::string small = chains.chain(littleEndianAt<quint32>(directory, 116));
        return SectorChains{small, 64, chains.chain(littleEndianAt<quint32>(file, 60))}.chain(start).substr(0, size);
    }
    return std::nullopt;
}

} // namespace thymus
