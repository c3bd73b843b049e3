#include "core/io/opened_table.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/arff/arff_header.h"
#include "core/io/csv/csv_table.h"
#include "core/io/xlsx/workbook.h"

#include <algorithm>
#include <unordered_map>

namespace thymus {
namespace {

Error notATable()
{
    return Error(phrase("This is not a table that Thymus reads. Save it as CSV, XLSX or ARFF."));
}

void refuseOtherFormats(std::string_view start)
{
    if (start.empty())
        throw Error(phrase("The file is empty."));
    if (start.starts_with("\xD0\xCF\x11\xE0"))
        throw Error(phrase("This is an old or password-protected Office file. Save it as XLSX or CSV."));
    if (start.starts_with("\x1F\x8B"))
        throw Error(phrase("The file is compressed. Unpack it first."));
    for (const std::string_view mark : {"%PDF-", "PAR1\x15", "$FL2", "SQLite format", "\x89PNG", "<?xml", "<!DOCTYPE",
                                        "<!doctype", "<html", "{\"", "[{", "{\n", "[\n", "{\r", "[\r"}) {
        if (start.starts_with(mark))
            throw notATable();
    }
}

OpenedTable openText(const TextBytes& text, const ReadOptions& options, const std::vector<std::string>& expectedNames,
                     const RunContext& context)
{
    Buffer<char> scratch;
    const std::string_view start = text.read(0, 4096, scratch);
    const auto controls = std::ranges::count_if(start, [](unsigned char byte) { return byte > 0 && byte < '\t'; });
    if (static_cast<std::size_t>(controls) * 100 > start.size() + 400)
        throw notATable();
    const std::size_t offset = start.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    return isArff(text, offset) ? openArff(text, offset, context)
                                : openCsv(text, {.offset = offset, .expectedNames = expectedNames}, options, context);
}

OpenedTable openEncoded(const TextBytes& bytes, const ReadOptions& options,
                        const std::vector<std::string>& expectedNames, const RunContext& context)
{
    if (options.encoding.empty()) {
        try {
            Buffer<char> scratch;
            const std::string_view head = headOf(bytes, 0, scratch);
            // Zero bytes are valid UTF-8, but so many of them are UTF-16.
            if (!isUtf8(head) || static_cast<std::size_t>(std::ranges::count(head.substr(0, 40), '\0')) * 4 >
                                     std::min<std::size_t>(head.size(), 40))
                throw NotUtf8();
            OpenedTable table = openText(bytes, options, expectedNames, context);
            table.format.settings.encoding = "UTF-8";
            return table;
        } catch (const NotUtf8&) { // NOLINT(bugprone-empty-catch): the bytes are decoded below
        }
    }
    const std::string encoding = options.encoding.empty() ? guessEncoding(bytes) : options.encoding;

    OpenedTable table = openText(decoded(bytes, encoding, context), options, expectedNames, context);
    table.format.settings.encoding = encoding;
    if (options.encoding.empty() && !encoding.starts_with("UTF-16") && !encoding.starts_with("UTF-32")) {
        table.findings.push_back(
            {Finding::Level::Note,
             phrase("The file is not valid UTF-8 and was read as %1. If letters look wrong, choose another encoding.",
                    encoding)});
    }
    return table;
}

void makeNamesUnique(OpenedTable& table)
{
    std::unordered_map<std::string, std::size_t> uses;
    for (const Attribute& attribute : table.attributes)
        uses.emplace(attribute.name, 0);
    std::vector<std::string> renamed;
    for (Attribute& attribute : table.attributes) {
        std::size_t& count = uses[attribute.name];
        if (++count == 1)
            continue;
        while (uses.contains(attribute.name + '_' + std::to_string(count)))
            ++count;
        attribute.name += '_' + std::to_string(count);
        renamed.push_back(attribute.name);
    }
    if (!renamed.empty()) {
        table.findings.push_back(
            {Finding::Level::Note, phrase("Repeated column names were numbered: %1.", listedBriefly(renamed, 5))});
    }
}

} // namespace

OpenedTable openTable(const TextBytes& bytes, const ReadOptions& options, const std::vector<std::string>& expectedNames,
                      const RunContext& context)
{
    Buffer<char> scratch;
    const std::string_view start = bytes.read(0, 16, scratch);
    refuseOtherFormats(start);
    OpenedTable table = start.starts_with("PK\x03\x04") ? openWorkbook(bytes, options, expectedNames, context)
                                                        : openEncoded(bytes, options, expectedNames, context);
    makeNamesUnique(table);
    return table;
}

std::vector<std::string> OpenedTable::columnNames() const
{
    std::vector<std::string> names(attributes.size());
    std::ranges::transform(attributes, names.begin(), &Attribute::name);
    return names;
}

void rethrowNaming(const std::filesystem::path& path)
{
    try {
        throw;
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        throw Error(phrase("%1: %2", path.string(), error.what()));
    } catch (const std::bad_alloc&) {
        throw Error(phrase("%1: The table does not fit in memory. Try fewer rows or columns.", path.string()));
    }
}

void warnOf(const Findings& findings, const std::filesystem::path& path, const RunContext& context)
{
    for (const Finding& finding : findings)
        context.warn(phrase("%1: %2", path.filename().string(), finding.text));
}

std::string unnamedColumn(std::size_t index)
{
    return "column" + std::to_string(index + 1);
}

} // namespace thymus
