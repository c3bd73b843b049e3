#include "core/data/column_reading.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

template <class Reading, class Visit>
void visitReadingFields(Reading& reading, const Visit& visit)
{
    visit("decimal", reading.decimal);
    visit("grouped", reading.grouped);
    visit("separator", reading.separator);
    visit("date_order", reading.dateOrder);
    visit("unit", reading.unit);
    visit("minutes_first", reading.minutesFirst);
    visit("missing", reading.missing);
    visit("not_missing", reading.notMissing);
}

} // namespace

Json ColumnReading::toJson() const
{
    Json json = Json::object();
    visitReadingFields(*this, [&]<class Field>(const char* key, const Field& field) {
        if (field != Field())
            json[key] = field;
    });
    if (!range.isEmpty())
        json["range"] = {range.low, range.high};
    return json;
}

ColumnReading ColumnReading::fromJson(const Json& json)
{
    requireStored(json.is_object(), "reading");
    ColumnReading reading;
    visitReadingFields(reading, [&](const char* key, auto& field) { field = json.value(key, field); });
    if (json.contains("range")) {
        for (const double end : storedNumbers(json["range"], 2))
            reading.range.add(end);
    }
    return reading;
}

} // namespace thymus
