#include "core/io/read_options.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/edits/edit_text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

std::vector<std::string> typeAssignments(const ReadOptions& options)
{
    std::vector<std::string> assignments;
    assignments.reserve(options.types.size());
    for (const auto& [name, type] : options.types)
        assignments.push_back(name + '=' + typeKey(type));
    return assignments;
}

} // namespace

std::vector<ReadOption<std::string>> singleReadOptions()
{
    return {
        {"class", &ReadOptions::className, phrase("The column to predict")},
        {"group", &ReadOptions::group, phrase("A column whose rows with one value are tested together")},
        {"time", &ReadOptions::time, phrase("A column by which models train on earlier rows and test on later ones")},
        {"class-cuts", &ReadOptions::classCuts, phrase("A,B: cut a numeric class into ranges at these values")},
        {"encoding", &ReadOptions::encoding, phrase("Such as UTF-8, windows-1252 or GB18030")},
        {"separator", &ReadOptions::separator, phrase("One character, or tab, or space")},
        {"quote", &ReadOptions::quote, phrase("The quotation mark around cells"), {"double", "single", "none"}},
        {"decimal", &ReadOptions::decimal, phrase("The decimal mark"), {"point", "comma"}},
        {"header", &ReadOptions::header, phrase("Whether the first row names the columns"), {"yes", "no"}},
        {"date-order", &ReadOptions::dateOrder, phrase("Day or month first in 01/02/2024"), {"dmy", "mdy"}},
        {"sheet", &ReadOptions::sheet, phrase("A workbook's sheet or a database's table, by name or number")},
        {"member", &ReadOptions::member, phrase("A file in a zip archive, by name or number")},
        {"bad-rows",
         &ReadOptions::badRows,
         phrase("Skip rows with too few or too many cells, or pad the short ones"),
         {"skip", "pad"}},
        {"footer", &ReadOptions::footer, phrase("What to do with totals and notes below the table"), {"skip", "keep"}},
    };
}

std::vector<ReadOption<std::vector<std::string>>> repeatedReadOptions()
{
    return {
        {"ignore", &ReadOptions::ignored, phrase("A column to set aside (repeatable)")},
        {"use", &ReadOptions::used, phrase("A column to keep as a predictor (repeatable)")},
        {"missing", &ReadOptions::missing, phrase("A cell that means missing, such as -999 (repeatable)")},
        {"missing-in", &ReadOptions::missingIn,
         phrase("NAME=CELL: a cell that means missing in one column (repeatable)")},
        {"not-missing", &ReadOptions::notMissing, phrase("A cell such as ? or -999 that is a real value (repeatable)")},
        {"merge-case", &ReadOptions::mergeCase, phrase("A column in which M and m are one value (repeatable)")},
        {"keep-spellings", &ReadOptions::keepSpellings,
         phrase("A column in which Red and red are two values (repeatable)")},
    };
}

void addTypeOverride(ReadOptions& options, const std::string& assignment)
{
    for (const ColumnType type : {ColumnType::Numeric, ColumnType::Nominal, ColumnType::Text, ColumnType::Date}) {
        const std::string ending = '=' + typeKey(type);
        if (assignment.ends_with(ending)) {
            options.types[assignment.substr(0, assignment.size() - ending.size())] = type;
            return;
        }
    }
    throw UsageError(phrase("A type is given as NAME=numeric, nominal, text or date, not as \"%1\".", assignment));
}

void ReadOptions::set(const std::string& key, const std::string& value)
{
    if (key == "class" || key == "ignore" || key == "use" || key == "group" || key == "time") {
        std::erase(ignored, value);
        std::erase(used, value);
        for (std::string* name : {&className, &group, &time}) {
            if (*name == value)
                name->clear();
        }
        shuffle = shuffle && key != "group" && key != "time";
    } else if (key == "shuffle") {
        shuffle = true;
    } else if (key == "missing" || key == "not-missing") {
        std::erase(missing, value);
        std::erase(notMissing, value);
    } else if (key == "merge-case" || key == "keep-spellings") {
        std::erase(mergeCase, value);
        std::erase(keepSpellings, value);
    } else if (key == "type") {
        addTypeOverride(*this, value);
    } else if (key == "skip") {
        skipLines = static_cast<int>(std::clamp(parseNumber(value).value_or(-1), -1.0, 1e6));
    }
    if (className.empty() || key == "class")
        classCuts.clear();
    for (const auto& option : singleReadOptions()) {
        if (option.key == key)
            this->*option.member = value;
    }
    for (const auto& option : repeatedReadOptions()) {
        if (option.key == key && std::ranges::count(this->*option.member, value) == 0)
            (this->*option.member).push_back(value);
    }
}

ReadOptions ReadOptions::withoutRoles() const
{
    ReadOptions options = *this;
    options.className = options.classCuts = options.group = options.time = {};
    options.shuffle = false;
    options.ignored.clear();
    options.used.clear();
    return options;
}

Json ReadOptions::toJson() const
{
    Json json = Json::object();
    const auto store = [&](const auto& table) {
        for (const auto& option : table) {
            if (!(this->*option.member).empty())
                json[option.key] = this->*option.member;
        }
    };
    store(singleReadOptions());
    store(repeatedReadOptions());
    if (!types.empty())
        json["type"] = typeAssignments(*this);
    if (shuffle)
        json["shuffle"] = true;
    if (skipLines >= 0)
        json["skip"] = skipLines;
    for (const TableEdit& edit : edits)
        json["edits"].push_back(editJson(edit));
    return json;
}

ReadOptions ReadOptions::fromJson(const Json& json)
{
    requireStored(json.is_object(), "read options");
    ReadOptions options;
    for (const auto& option : singleReadOptions()) {
        const std::string& value = options.*option.member = json.value(option.key, "");
        requireStored(value.empty() || option.choices.empty() || std::ranges::count(option.choices, value) > 0,
                      "read options");
    }
    for (const auto& option : repeatedReadOptions())
        options.*option.member = json.value(option.key, std::vector<std::string>());
    for (const std::string& assignment : json.value("type", std::vector<std::string>()))
        addTypeOverride(options, assignment);
    options.shuffle = json.value("shuffle", false);
    for (const Json& edit : json.value("edits", Json::array_t()))
        addEdit(options.edits, storedEdit(edit));
    if (json.contains("skip"))
        options.skipLines = static_cast<int>(storedIndex(json["skip"], std::numeric_limits<int>::max()));
    return options;
}

std::vector<std::string> ReadOptions::arguments() const
{
    std::vector<std::string> words;
    const auto add = [&](const std::string& key, const std::string& value) {
        // On its own, a value with a leading dash would pass for an option.
        if (value.starts_with('-'))
            words.push_back("--" + key + '=' + value);
        else if (!value.empty())
            words.insert(words.end(), {"--" + key, value});
    };
    for (const auto& option : singleReadOptions())
        add(option.key, this->*option.member);
    for (const auto& option : repeatedReadOptions()) {
        for (const std::string& value : this->*option.member)
            add(option.key, value);
    }
    for (const std::string& assignment : typeAssignments(*this))
        add("type", assignment);
    if (shuffle)
        words.emplace_back("--shuffle");
    if (skipLines >= 0)
        add("skip", std::to_string(skipLines));
    for (const TableEdit& edit : edits)
        std::ranges::move(editArguments(edit), std::back_inserter(words));
    return words;
}

} // namespace thymus
