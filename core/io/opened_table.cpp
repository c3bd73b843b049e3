#include "core/io/opened_table.h"

#include "core/base/error.h"
#include "core/base/option_hint.h"
#include "core/base/text.h"
#include "core/io/formats.h"

#include <algorithm>
#include <unordered_map>

namespace thymus {
namespace {

std::optional<OpenedTable> openWithReaders(const TableSource& source, bool isText)
{
    for (const FileReader& reader : fileReaders()) {
        if (reader.takesText != isText || !reader.recognises(source))
            continue;
        OpenedTable table = reader.open(source);
        // An archive passes on the format of what it holds.
        if (table.format.name.empty())
            std::tie(table.format.name, table.format.kind) = std::tie(reader.name, reader.kind);
        return table;
    }
    return std::nullopt;
}

Error notATable()
{
    return Error(phrase("This is not a table that Thymus reads. Save it as CSV, XLSX or ARFF."));
}

void refuseOtherFormats(std::string_view start)
{
    using namespace std::string_view_literals;
    if (start.empty())
        throw Error(phrase("The file is empty."));
    const bool bzip = start.starts_with("BZh") && start.find("1AY&SY") == 4;
    if (bzip || start.starts_with("\xFD\x37zXZ") || start.starts_with("7z\xBC\xAF") || start.starts_with("Rar!\x1A") ||
        start.starts_with("\x28\xB5\x2F\xFD") || start.find("\0ustar"sv) == 256)
        throw Error(phrase("Of archives, Thymus opens only .zip and .gz. Unpack this one first."));
    for (const std::string_view mark : {"%PDF-", "PAR1\x15", "\x89PNG", "<?xml", "<!DOCTYPE", "<!doctype", "<html"}) {
        if (start.starts_with(mark))
            throw notATable();
    }
}

OpenedTable openText(TableSource source, TextBytes text, const std::string& encoding)
{
    source.bytes = std::move(text);
    source.offset = source.start().starts_with("\xEF\xBB\xBF") ? 3 : 0;
    std::optional<OpenedTable> table = openWithReaders(source, true);
    if (!table)
        throw notATable();
    table->format.settings.encoding = encoding;
    return std::move(*table);
}

OpenedTable openEncoded(const TableSource& source)
{
    const TextBytes& bytes = source.bytes;
    const std::string& given = source.options.encoding;
    if (!given.empty())
        return openText(source, decoded(bytes, given, source.context), given);
    try {
        Buffer<char> scratch;
        if (isUtf8(headOf(bytes, 0, scratch)) && !isWideText(source.start()))
            return openText(source, bytes, "UTF-8");
    } catch (const NotUtf8&) { // NOLINT(bugprone-empty-catch): the bytes are decoded below
    }
    const std::string encoding = guessEncoding(bytes);
    OpenedTable table = openText(source, decoded(bytes, encoding, source.context), encoding);
    if (!encoding.starts_with("UTF-16") && !encoding.starts_with("UTF-32")) {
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

OpenedTable openTable(const TableSource& source)
{
    refuseOtherFormats(source.start(512));
    std::optional<OpenedTable> binary = openWithReaders(source, false);
    OpenedTable table = binary ? std::move(*binary) : openEncoded(source);
    makeNamesUnique(table);
    return table;
}

std::string TableSource::start(std::size_t count) const
{
    Buffer<char> scratch;
    return std::string(bytes.read(offset, count, scratch));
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
    for (const Finding& finding : findings) {
        const std::string remedy = finding.fix.option == "class" ? optionHint("--class NAME") : "";
        context.warn(phrase("%1: %2", path.filename().string(), finding.text + remedy));
    }
}

std::string unnamedColumn(std::size_t index)
{
    return "column" + std::to_string(index + 1);
}

} // namespace thymus
