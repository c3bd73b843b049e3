#include "core/predict/mapping.h"

#include "core/base/error.h"
#include "core/base/name_words.h"
#include "core/base/names.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

class ColumnSearch {
public:
    ColumnSearch(const std::vector<std::string>& offered, const std::vector<std::string>& wanted)
        : m_offered(offered), m_wanted(wanted), m_taken(offered.size()), m_found(wanted.size())
    {
    }

    void follow(const Mapping& mapping)
    {
        const NameIndex index(m_offered);
        for (std::size_t place = 0; place < m_wanted.size(); ++place) {
            const auto entry = mapping.columns.find(m_wanted[place]);
            if (entry == mapping.columns.end() || m_found[place].column)
                continue;
            const std::optional<std::size_t> column = index.find(entry->second);
            if (column && !m_taken[*column])
                take(place, *column);
            else if (!mapping.remembered && column)
                throw Error(
                    phrase("The column \"%1\" is mapped twice. It can stand for only one column.", entry->second));
            else if (!mapping.remembered)
                throw Error(phrase("There is no column \"%1\" to use as \"%2\". The columns are: %3.", entry->second,
                                   entry->first, listedBriefly(m_offered, 30)));
        }
    }

    /// Among the names that are still free, pairs those that alone have their key.
    void pairBy(NameIndex::KeyOf keyOf)
    {
        struct Group {
            std::vector<std::size_t> wanted;
            std::vector<std::size_t> offered;
        };
        std::unordered_map<std::string, Group> groups;
        for (std::size_t place = 0; place < m_wanted.size(); ++place) {
            if (!m_found[place].column)
                groups[keyOf(m_wanted[place])].wanted.push_back(place);
        }
        for (std::size_t column = 0; column < m_offered.size() && !groups.empty(); ++column) {
            if (const auto group = m_taken[column] ? groups.end() : groups.find(keyOf(m_offered[column]));
                group != groups.end())
                group->second.offered.push_back(column);
        }
        for (const auto& [key, group] : groups) {
            if (group.wanted.size() == 1 && group.offered.size() == 1) {
                take(group.wanted.front(), group.offered.front());
                continue;
            }
            constexpr std::size_t mostNamed = 5;
            std::vector<std::string> names(std::min(group.offered.size(), mostNamed));
            for (std::size_t index = 0; index < names.size(); ++index)
                names[index] = m_offered[group.offered[index]];
            for (const std::size_t place : group.wanted)
                m_found[place].candidates = names;
        }
    }

    std::vector<FoundColumn> result() && { return std::move(m_found); }

private:
    void take(std::size_t place, std::size_t column)
    {
        m_taken[column] = true;
        m_found[place] = {column};
    }

    const std::vector<std::string>& m_offered;
    const std::vector<std::string>& m_wanted;
    std::vector<bool> m_taken;
    std::vector<FoundColumn> m_found;
};

/// Each way to cut the text at one `mark`, since names and labels may hold it too.
std::vector<std::pair<std::string, std::string>> cutsAt(const std::string& text, char mark)
{
    std::vector<std::pair<std::string, std::string>> cuts;
    for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1))
        cuts.emplace_back(text.substr(0, at), text.substr(at + 1));
    return cuts;
}

} // namespace

void Mapping::add(const std::string& assignment, const std::vector<std::string>& columnNames, const Schema& schema)
{
    const std::vector<std::string> own = columnNamesOf(schema);
    std::string refusal =
        phrase("A mapping is COLUMN=FILE_COLUMN or COLUMN:LABEL=FILE_LABEL, but \"%1\" is neither. The "
               "model's columns are: %2.",
               assignment, listedBriefly(columnNames, 30));
    for (const auto& [inModel, inFile] : cutsAt(assignment, '=')) {
        if (const std::optional<std::size_t> column = findName(columnNames, inModel)) {
            columns[columnNames[*column]] = inFile;
            return;
        }
        for (const auto& [name, label] : cutsAt(inModel, ':')) {
            const std::optional<std::size_t> column = findName(own, name);
            if (!column)
                continue;
            const Attribute& attribute =
                *column < schema.predictors.size() ? *schema.predictors[*column] : *schema.target;
            if (const std::optional<std::size_t> code = findName(attribute.labels, label)) {
                labels[attribute.name][inFile] = attribute.labels[*code];
                return;
            }
            refusal = attribute.isNominal() ? phrase("The model's column \"%1\" has no label \"%2\". Use one of: %3.",
                                                     attribute.name, label, listedBriefly(attribute.labels, 30))
                                            : phrase("The model's column \"%1\" has no labels.", attribute.name);
        }
    }
    throw UsageError(refusal);
}

Json Mapping::toJson() const
{
    return {{"columns", columns}, {"labels", labels}};
}

Mapping Mapping::fromJson(const Json& json)
{
    try {
        return {json.at("columns").get<decltype(columns)>(), json.at("labels").get<decltype(labels)>(), true};
    } catch (const Json::exception&) {
        return {.remembered = true};
    }
}

std::vector<FoundColumn> findColumns(const std::vector<std::string>& offered, const std::vector<std::string>& wanted,
                                     const Mapping& mapping)
{
    ColumnSearch search(offered, wanted);
    if (!mapping.remembered && !mapping.columns.empty())
        search.follow(mapping);
    search.pairBy([](std::string_view name) { return std::string(name); });
    if (mapping.remembered && !mapping.columns.empty())
        search.follow(mapping);
    search.pairBy(looseName);
    search.pairBy(joinedWordsKey);
    return std::move(search).result();
}

std::vector<std::string> columnNamesOf(const Schema& schema)
{
    std::vector<std::string> names = schema.predictorNames();
    if (schema.target)
        names.push_back(schema.target->name);
    return names;
}

} // namespace thymus
