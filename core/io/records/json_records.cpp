#include "core/io/records/json_records.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"
#include "core/io/records/cell_text.h"
#include "core/io/text/byte_scan.h"
#include "core/io/text/typed_cells.h"

#include <nlohmann/json.hpp>

#include <utility>

namespace thymus {
namespace {

Error notJsonRecords()
{
    return Error(phrase("This JSON is not a list of records such as [{\"age\": 30}, {\"age\": 41}]. In pandas, save "
                        "it with orient=\"records\"."));
}

/// Without what people and programs add to JSON: Python's NaN and Infinity, comments, and the fences of Markdown.
std::string strictJson(std::string_view text)
{
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        std::size_t size = 1;
        if (rest[0] == '"') {
            for (; size < rest.size() && rest[size] != '"'; ++size)
                size += rest[size] == '\\' ? 1 : 0;
            result += rest.substr(0, ++size);
        } else if (rest.starts_with("NaN")) {
            result += "null";
            size = 3;
        } else if (rest.starts_with("Infinity") || rest.starts_with("-Infinity")) {
            result += R"("inf")";
            size = rest.find('y') + 1;
        } else if (rest[0] == '#' || rest.starts_with("//") || rest.starts_with("```")) {
            size = std::ranges::find_if(rest, isLineEnd) - rest.begin();
        } else {
            result += rest[0] == '\r' && !rest.starts_with("\r\n") ? '\n' : rest[0];
        }
        at += size;
    }
    return result;
}

/// Takes the objects at one depth as rows. Those two levels down are gathered under the name of their list.
class RecordGatherer : public nlohmann::json_sax<Json> {
public:
    RecordGatherer(std::size_t recordDepth, const RunContext& context) : m_recordDepth(recordDepth), m_context(context)
    {
    }

    void parse(std::string_view text, std::size_t firstLine)
    {
        m_text = text;
        m_firstLine = firstLine;
        Json::sax_parse(text, this);
    }

    std::map<std::string, RecordText> tables;
    /// A record had a number or a word directly in it.
    bool hasPlainField = false;

    bool null() override { return take({}); }
    bool boolean(bool value) override { return take(booleanCell(value)); }
    bool number_integer(std::int64_t value) override { return take(std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) override { return take(std::to_string(value)); }
    bool number_float(double value, const std::string& text) override
    {
        // An integer of more than 64 bits keeps its digits.
        return take(text.find_first_not_of("-0123456789") == std::string::npos ? text : numberCell(value));
    }
    bool string(std::string& value) override { return take(textCell(value)); }
    bool binary(Json::binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return enter(false); }
    bool start_array(std::size_t /*size*/) override { return enter(true); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }
    bool key(std::string& name) override
    {
        m_levels.back().key = name;
        return true;
    }
    bool parse_error(std::size_t position, const std::string& token, const Json::exception& /*error*/) override
    {
        const std::size_t line = m_firstLine + std::ranges::count(m_text.substr(0, position - 1), '\n');
        throw Error(phrase("Line %1 is not valid JSON, near %2.", line, quotedBriefly(token)));
    }

private:
    struct Level {
        bool isList = false;
        std::string key = {};
    };

    bool enter(bool isList)
    {
        if (m_levels.size() == maxJsonDepth)
            throw Error(phrase("The JSON is nested deeper than the limit of %1.", maxJsonDepth));
        if (!isList && m_levels.size() == m_recordDepth && (m_levels.empty() || m_levels.back().isList))
            m_table = &tables[m_recordDepth == 2 ? m_levels[0].key : ""];
        else if (isList && m_table != nullptr && m_listDepth == 0)
            m_listDepth = m_levels.size();
        m_levels.push_back({isList});
        return true;
    }

    bool leave()
    {
        m_levels.pop_back();
        if (m_listDepth > 0 && m_levels.size() == m_listDepth) {
            m_listDepth = 0;
            setField(joined(std::exchange(m_items, {}), "; "));
        } else if (m_table != nullptr && m_levels.size() == m_recordDepth) {
            m_context.throwIfStopped();
            std::exchange(m_table, nullptr)->endRow();
        }
        return true;
    }

    bool take(std::string cell)
    {
        hasPlainField = hasPlainField || m_levels.size() == m_recordDepth + 1;
        if (m_listDepth > 0)
            m_items.emplace_back(shownCell(cell));
        else if (m_table != nullptr)
            setField(std::move(cell));
        return true;
    }

    void setField(std::string cell)
    {
        std::string name = m_levels[m_recordDepth].key;
        for (const Level& level : std::span(m_levels).subspan(m_recordDepth + 1))
            name += '.' + level.key;
        m_table->set(m_table->columnNamed(name), std::move(cell));
    }

    std::size_t m_recordDepth;
    const RunContext& m_context;
    std::string_view m_text;
    std::size_t m_firstLine = 1;
    std::vector<Level> m_levels;
    /// Set inside a record.
    RecordText* m_table = nullptr;
    /// Above zero inside a list in a record, whose items make one cell.
    std::size_t m_listDepth = 0;
    std::vector<std::string> m_items;
};

std::map<std::string, RecordText> gatherRecords(std::string_view text, const RunContext& context)
{
    const std::string_view whole = trimmed(text);
    const std::string_view firstLine = whole.substr(0, whole.find('\n'));
    if (whole.starts_with('{') && firstLine.size() < whole.size() && Json::accept(firstLine)) {
        RecordGatherer lines(0, context);
        for (std::size_t at = 0, number = 1; at < text.size(); ++number) {
            const std::string_view line = text.substr(at, text.find('\n', at) - at);
            if (!trimmed(line).empty() && !trimmed(line).starts_with('{'))
                throw Error(phrase("Line %1 is not a JSON object.", number));
            if (!trimmed(line).empty())
                lines.parse(line, number);
            at += line.size() + 1;
        }
        return std::move(lines.tables);
    }
    RecordGatherer lists(whole.starts_with('[') ? 1 : 2, context);
    lists.parse(text, 1);
    if (!lists.tables.empty() || whole.starts_with('['))
        return std::move(lists.tables);
    RecordGatherer single(0, context);
    single.parse(text, 1);
    if (!single.hasPlainField)
        throw notJsonRecords();
    return std::move(single.tables);
}

} // namespace

bool isJson(const TableSource& source)
{
    std::string start = strictJson(source.start(1024));
    std::erase_if(start, [](char byte) { return byte == ' ' || byte == '\t' || isLineEnd(byte); });
    return start.starts_with("{\"") || start.starts_with("[{") || start.starts_with("[[") || start.starts_with("[\"") ||
           start == "[]";
}

OpenedTable openJson(const TableSource& source)
{
    if (source.bytes.size() > maxUnpackedMegabytes << 20)
        throw Error(phrase("The JSON is larger than the limit of %1 MB. Save it as CSV.", maxUnpackedMegabytes));
    Buffer<char> scratch;
    const std::string_view text = source.bytes.read(source.offset, source.bytes.size(), scratch);
    if (!isUtf8(text))
        throw NotUtf8();
    std::map<std::string, RecordText> tables = gatherRecords(strictJson(text), source.context);
    if (tables.empty())
        throw notJsonRecords();
    if (tables.size() == 1)
        return std::move(tables.begin()->second).open(source.context);
    std::vector<std::string> names;
    std::vector<std::size_t> sizes;
    for (const auto& [name, records] : tables) {
        names.push_back(name);
        sizes.push_back(records.rowCount());
    }
    const std::string& wanted = source.options.sheet;
    const std::size_t chosen =
        wanted.empty() ? std::ranges::max_element(sizes) - sizes.begin() : namedPart(names, wanted);
    OpenedTable table = std::move(tables.at(names[chosen])).open(source.context);
    noteChosenTable(table, std::move(names), chosen, source.options);
    return table;
}

} // namespace thymus
