#include "core/base/json.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace thymus {
namespace {

/// Builds the document, and stops at deep nesting before any memory is spent on it. The parser's callback could do
/// that too, but it takes quadratic time on a list of objects.
class ShallowDocument : public nlohmann::detail::json_sax_dom_parser<Json> {
public:
    explicit ShallowDocument(Json& document) : json_sax_dom_parser(document, false) {}

    bool start_object(std::size_t size) { return ++m_depth <= maxJsonDepth && json_sax_dom_parser::start_object(size); }
    bool start_array(std::size_t size) { return ++m_depth <= maxJsonDepth && json_sax_dom_parser::start_array(size); }
    bool end_object() { return --m_depth >= 0 && json_sax_dom_parser::end_object(); }
    bool end_array() { return --m_depth >= 0 && json_sax_dom_parser::end_array(); }

private:
    int m_depth = 0;
};

bool needsNoEscape(std::string_view text)
{
    // Without an early exit, the compiler takes a vector of bytes at a time.
    unsigned char special = 0;
    for (const unsigned char byte : text)
        special |= static_cast<unsigned char>(byte < ' ' || byte > '~' || byte == '"' || byte == '\\');
    return special == 0;
}

/// The text of `jsonText` in pieces. Most of a large document is base64, which then is neither escaped nor copied.
void writeInPieces(const Json& json, const ByteSink& sink)
{
    if (const auto* text = json.get_ptr<const std::string*>(); text != nullptr && needsNoEscape(*text)) {
        sink("\"");
        sink(*text);
        sink("\"");
    } else if (!json.empty() && (json.is_object() || (json.is_array() && json.front().is_object()))) {
        for (auto item = json.begin(); item != json.end(); ++item) {
            sink(item != json.begin() ? "," : json.is_object() ? "{" : "[");
            if (json.is_object()) {
                writeInPieces(item.key(), sink);
                sink(":");
            }
            writeInPieces(*item, sink);
        }
        sink(json.is_object() ? "}" : "]");
    } else {
        sink(jsonText(json));
    }
}

} // namespace

Json readDocument(const std::filesystem::path& path, const FileFormat& format)
{
    const FileBytes bytes(path);
    Json document;
    ShallowDocument builder(document);
    if (!Json::sax_parse(bytes.view(), &builder))
        throw Error(phrase("%1 is not a Thymus %2 file, or it is damaged.", path.string(), format.noun));
    if (!document.is_object() || document["format"] != format.id || !document["version"].is_number_unsigned())
        throw Error(phrase("%1 is not a Thymus %2 file.", path.string(), format.noun));
    if (document["version"] > format.version)
        throw Error(phrase("%1 was saved by a later version of Thymus. Upgrade to open it.", path.string()));
    return document;
}

void readDocument(const std::filesystem::path& path, const FileFormat& format,
                  const std::function<void(const Json&)>& interpret)
{
    const Json document = readDocument(path, format);
    const auto damaged = [&](const std::string& cause) {
        return Error(phrase("The %1 file %2 is damaged: %3", format.noun, path.string(), cause));
    };
    try {
        interpret(document);
    } catch (const Error& error) {
        throw damaged(error.what());
    } catch (const Json::exception&) {
        throw damaged(phrase("a part is missing or of the wrong kind."));
    }
}

void writeDocument(const std::filesystem::path& path, const FileFormat& format, Json body)
{
    body["format"] = format.id;
    body["version"] = format.version;
    writeFile(path, [&](const ByteSink& sink) {
        writeInPieces(body, sink);
        sink("\n");
    });
}

std::string jsonText(const Json& json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void requireStored(bool condition, const char* what)
{
    if (!condition)
        throw Error(phrase("the stored data is not valid (%1).", what));
}

std::size_t storedIndex(const Json& json, std::size_t limit)
{
    requireStored(json.is_number_integer() && json.get<std::size_t>() < limit, "index");
    return json.get<std::size_t>();
}

std::vector<double> storedNumbers(const Json& json, std::size_t count)
{
    requireStored(json.is_array() && json.size() == count, "table size");
    std::vector<double> numbers;
    numbers.reserve(count);
    for (const Json& number : json) {
        requireStored(number.is_number() && std::isfinite(number.get<double>()), "number");
        numbers.push_back(number.get<double>());
    }
    return numbers;
}

} // namespace thymus
