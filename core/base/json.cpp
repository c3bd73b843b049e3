#include "core/base/json.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace thymus {
namespace {

/// Finds deep nesting before any memory is spent on it.
class DepthGuard : public nlohmann::json_sax<Json> {
public:
    bool null() override { return true; }
    bool boolean(bool) override { return true; }
    bool number_integer(number_integer_t) override { return true; }
    bool number_unsigned(number_unsigned_t) override { return true; }
    bool number_float(number_float_t, const string_t&) override { return true; }
    bool string(string_t&) override { return true; }
    bool binary(binary_t&) override { return true; }
    bool key(string_t&) override { return true; }
    bool start_object(std::size_t) override { return ++m_depth <= maxJsonDepth; }
    bool start_array(std::size_t) override { return ++m_depth <= maxJsonDepth; }
    bool end_object() override { return --m_depth >= 0; }
    bool end_array() override { return --m_depth >= 0; }
    bool parse_error(std::size_t, const std::string&, const Json::exception&) override { return false; }

private:
    int m_depth = 0;
};

} // namespace

Json readDocument(const std::filesystem::path& path, const FileFormat& format)
{
    const FileBytes bytes(path);
    DepthGuard guard;
    if (!Json::sax_parse(bytes.view(), &guard))
        throw Error(phrase("%1 is not a Thymus %2 file, or it is damaged.", path.string(), format.noun));
    Json document = Json::parse(bytes.view());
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
    writeFile(path, jsonText(body) + '\n');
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
