#include "core/data/schema.h"

#include "core/data/column_reading.h"
#include "core/data/table_limits.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

Json attributeJson(const Attribute& attribute)
{
    Json json{{"name", attribute.name}, {"type", typeKey(attribute.type)}};
    if (!attribute.isNumeric()) {
        json["labels"] = attribute.isText() ? std::vector<std::string>() : attribute.labels;
        json["declared"] = attribute.declared;
    }
    if (attribute.reading)
        json["reading"] = attribute.reading->toJson();
    return json;
}

std::shared_ptr<const Attribute> storedAttribute(const Json& json)
{
    Attribute attribute{json.at("name").get<std::string>()};
    for (const ColumnType type : {ColumnType::Nominal, ColumnType::Text, ColumnType::Date}) {
        if (json.at("type") == typeKey(type))
            attribute.type = type;
    }
    requireStored(json.at("type") == typeKey(attribute.type), "column type");
    if (!attribute.isNumeric()) {
        json.at("labels").get_to(attribute.labels);
        json.at("declared").get_to(attribute.declared);
    }
    if (json.contains("reading"))
        attribute.reading = std::make_shared<ColumnReading>(ColumnReading::fromJson(json["reading"]));
    return std::make_shared<const Attribute>(std::move(attribute));
}

} // namespace

std::vector<std::string> Schema::predictorNames() const
{
    std::vector<std::string> names;
    names.reserve(predictors.size());
    for (const auto& predictor : predictors)
        names.push_back(predictor->name);
    return names;
}

Json Schema::toJson() const
{
    Json list = Json::array();
    for (const auto& predictor : predictors)
        list.push_back(attributeJson(*predictor));
    return {{"predictors", std::move(list)}, {"class", attributeJson(*target)}};
}

Schema Schema::fromJson(const Json& json)
{
    Schema schema{{}, storedAttribute(json.at("class"))};
    requireStored(schema.classCount() > 0 && schema.classCount() <= maxTableClasses, "classes");
    requireStored(json.at("predictors").size() <= maxTableColumns, "predictors");
    for (const Json& predictor : json.at("predictors"))
        schema.predictors.push_back(storedAttribute(predictor));
    return schema;
}

} // namespace thymus
