#include "app/commands/commands.h"
#include "app/commands/read_arguments.h"
#include "core/base/text.h"
#include "core/data/table_findings.h"
#include "core/io/output/table.h"
#include "core/io/table_reader.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

struct Description {
    LoadedTable table;
    TableSummary summary;
    Findings findings;
};

Json describedColumnJson(const Description& description, std::size_t index)
{
    const Attribute& attribute = description.table.dataset.column(index).attribute();
    const ColumnSummary& summary = description.summary.columns[index];
    Json json{{"name", attribute.name},
              {"type", typeKey(attribute.type)},
              {"role", roleKey(description.table.dataset.role(index))},
              {"missing", summary.missing}};
    if (attribute.type == ColumnType::Numeric) {
        json.update(
            {{"mean", summary.mean}, {"sd", summary.deviation}, {"min", summary.minimum}, {"max", summary.maximum}});
    } else if (attribute.type == ColumnType::Date && summary.present > 0) {
        json.update(
            {{"min", valueText(attribute.type, summary.minimum)}, {"max", valueText(attribute.type, summary.maximum)}});
    } else if (!attribute.isNumeric()) {
        json["distinct"] = summariseOrder(description.table.dataset.column(index), summary).distinct;
    }
    if (attribute.type == ColumnType::Nominal) {
        Json& values = json["values"] = Json::object();
        for (std::size_t label = 0; label < attribute.labels.size(); ++label)
            values[attribute.labels[label]] = summary.counts[label];
    }
    return json;
}

std::string fixArguments(const Finding::Fix& fix)
{
    ReadOptions options;
    options.set(fix.option, fix.value);
    return shellCommand(options.arguments());
}

Json descriptionJson(const Description& description)
{
    const Dataset& dataset = description.table.dataset;
    Json columns = Json::array();
    for (std::size_t index = 0; index < dataset.columnCount(); ++index)
        columns.push_back(describedColumnJson(description, index));
    Json findings = Json::array();
    for (const Finding& finding : description.findings) {
        findings.push_back({{"text", finding.text},
                            {"level", finding.level == Finding::Level::Warning ? "warning" : "note"},
                            {"column", finding.column.empty() ? Json() : Json(finding.column)},
                            {"fix", finding.fix.label.empty() ? Json() : Json(fixArguments(finding.fix))}});
    }
    Json format = description.table.format.settings.toJson();
    format["name"] = description.table.format.name;
    if (!description.table.format.sheets.empty())
        format["sheets"] = description.table.format.sheets;
    if (!description.table.format.members.empty())
        format["members"] = description.table.format.members;
    const std::optional<std::size_t> target = dataset.classIndex();
    return {{"rows", dataset.rowCount()},
            {"class", target ? Json(dataset.column(*target).name()) : Json()},
            {"format", std::move(format)},
            {"columns", std::move(columns)},
            {"findings", std::move(findings)}};
}

std::string describedValues(const Column& column, const ColumnSummary& summary)
{
    const Attribute& attribute = column.attribute();
    if (summary.present == 0)
        return {};
    if (attribute.type == ColumnType::Date)
        return phrase("%1 to %2", valueText(attribute.type, summary.minimum),
                      valueText(attribute.type, summary.maximum));
    if (attribute.type == ColumnType::Numeric)
        return phrase("%1 to %2, mean %3, sd %4", summary.minimum, summary.maximum, summary.mean, summary.deviation);
    if (attribute.type == ColumnType::Text)
        return phrase("%1 different, such as %2", attribute.labels.size(), quotedBriefly(attribute.labels[0]));
    constexpr std::size_t shown = 4;
    std::vector<std::string> labels(attribute.labels.size());
    for (std::size_t label = 0; label < std::min(labels.size(), shown); ++label)
        labels[label] = quotedBriefly(attribute.labels[label]) + ' ' + std::to_string(summary.counts[label]);
    return listedBriefly(labels, shown);
}

std::string descriptionText(const Description& description)
{
    const Dataset& dataset = description.table.dataset;
    const TableFormat& format = description.table.format;
    std::string text = phrase("Rows: %1. Columns: %2. Predictors: %3.", dataset.rowCount(), dataset.columnCount(),
                              dataset.predictorIndices().size());
    if (const std::optional<std::size_t> target = dataset.classIndex())
        text += ' ' + printable(phrase("Class: %1.", dataset.column(*target).name()));
    ReadOptions settings = format.settings;
    const std::vector<std::string> markers = std::exchange(settings.missing, {});
    const std::string options = shellCommand(settings.arguments());
    text += '\n' +
            printable(options.empty() ? phrase("Read as %1.", format.name)
                                      : phrase("Read as %1 with %2", format.name, options)) +
            '\n';
    if (!markers.empty())
        text += printable(phrase("Taken for missing: %1", joined(markers, " "))) + '\n';

    std::vector<std::vector<std::string>> rows{
        {phrase("Column"), phrase("Type"), phrase("Role"), phrase("Values"), phrase("Missing")}};
    for (std::size_t index = 0; index < dataset.columnCount(); ++index) {
        const Column& column = dataset.column(index);
        const ColumnSummary& summary = description.summary.columns[index];
        rows.push_back({column.name(), typeKey(column.attribute().type), roleKey(dataset.role(index)),
                        describedValues(column, summary), std::to_string(summary.missing)});
    }
    text += '\n' + alignedTable(rows, 4) + '\n';
    for (const Finding& finding : description.findings) {
        const Finding::Fix& fix = finding.fix;
        text += printable("- " + finding.text +
                          (fix.label.empty() ? "" : " (" + fix.label + ": " + fixArguments(fix) + ')')) +
                '\n';
    }
    return text;
}

} // namespace

void addDescribeCommand(const Command& program)
{
    struct Arguments {
        std::string data;
        ReadOptions reading;
    };
    const auto arguments = std::make_shared<Arguments>();
    const Command command = program.subcommand("describe", phrase("Show how a table is read, and each of its columns"));
    command.text("DATA", arguments->data, phrase("A table: CSV, XLSX, ARFF or another format in the manual"),
                 Command::Need::Required);
    addReadOptions(command, arguments->reading);
    command.onRun([arguments](const Invocation& call) {
        // The text lists the findings itself, so they need not be repeated as warnings.
        const RunContext context =
            call.wantsJson() ? call.context()
                             : RunContext().withProgress([&](double done) { call.context().reportProgress(done); });
        Description description;
        description.table = readTable(arguments->data, arguments->reading, context);
        description.summary = summariseTable(description.table.dataset, context);
        description.findings = description.table.findings;
        for (const Finding& finding : tableFindings(description.table.dataset, description.summary)) {
            description.findings.push_back(finding);
            if (finding.level == Finding::Level::Warning || !finding.fix.label.empty())
                context.warn(finding.text);
        }
        if (call.wantsJson())
            call.printJson(descriptionJson(description));
        else
            call.print(descriptionText(description));
    });
}

} // namespace thymus
