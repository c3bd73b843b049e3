#include "tests/support/tables.h"

#include "core/base/paths.h"
#include "core/base/random.h"

#include <algorithm>
#include <set>

namespace thymus::test {

ColumnPtr numericColumn(std::string name, const std::vector<double>& values)
{
    return std::make_shared<Column>(Attribute{std::move(name)}, Buffer<double>(values.begin(), values.end()));
}

ColumnPtr nominalColumn(std::string name, const std::vector<std::string>& values)
{
    std::set<std::string> distinct(values.begin(), values.end());
    distinct.erase("");
    const std::vector<std::string> labels(distinct.begin(), distinct.end());
    Buffer<Code> codes;
    for (const std::string& value : values)
        codes.push_back(value.empty() ? missingCode
                                      : static_cast<Code>(std::ranges::lower_bound(labels, value) - labels.begin()));
    return std::make_shared<Column>(Attribute{std::move(name), ColumnType::Nominal, labels}, std::move(codes));
}

Dataset tableOf(const std::vector<ColumnPtr>& columns)
{
    std::vector<Role> roles(columns.size(), Role::Predictor);
    roles.back() = Role::Class;
    return {columns, roles};
}

Dataset randomTable(const RandomTable& shape)
{
    Random random(shape.seed);
    std::vector<ColumnPtr> columns;
    for (std::size_t column = 0; column < shape.numeric + shape.nominal; ++column) {
        std::vector<double> numbers;
        std::vector<std::string> words;
        for (std::size_t row = 0; row < shape.rows; ++row) {
            const auto place = static_cast<double>((row + column) % shape.classes);
            const double value = shape.signal * place + random.normal();
            const bool missing = random.uniform() < shape.missingShare;
            numbers.push_back(missing ? missingNumber : value);
            words.push_back(missing ? "" : "v" + std::to_string(std::lround(std::clamp(value + 1, 0.0, 4.0))));
        }
        const std::string name = "x" + std::to_string(column);
        columns.push_back(column < shape.numeric ? numericColumn(name, numbers) : nominalColumn(name, words));
    }
    std::vector<std::string> classes(shape.rows);
    for (std::size_t row = 0; row < shape.rows; ++row)
        classes[row] = "c" + std::to_string(row % shape.classes);
    columns.push_back(nominalColumn("class", classes));
    return tableOf(columns);
}

std::filesystem::path sourceFile(const std::string& relativePath)
{
    return portableText(absolutePath(THYMUS_SOURCE_DIR) / relativePath);
}

} // namespace thymus::test
