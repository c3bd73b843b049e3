#include "core/export/python_module.h"

#include "core/base/text.h"
#include "core/export/model_description.h"
#include "core/export/python_runtime.h"
#include "core/export/python_words.h"
#include "core/export/step_plan.h"
#include "core/math/kernel_estimate.h"

#include <QRegularExpression>

#include <algorithm>
#include <set>

namespace thymus {
namespace {

/// Makes identifiers that differ from each other and from all that the module uses.
class PythonNames {
public:
    std::string variable(const std::string& text) { return fresh(wordsOf(text)); }
    std::string constant(const std::string& text) { return fresh(wordsOf(text).toUpper()); }

private:
    static QString wordsOf(const std::string& text)
    {
        static const QRegularExpression hump("(?<=[a-z])(?=[A-Z])");
        static const QRegularExpression other("[^a-z0-9]+");
        QString spaced = QString::fromStdString(text).replace(hump, " ").replace("×", "by");
        spaced = spaced.normalized(QString::NormalizationForm_KD).remove(QRegularExpression(R"(\p{M})")).toLower();
        const QString words = spaced.split(other, Qt::SkipEmptyParts).join('_').left(60);
        return words.isEmpty() ? "value" : words[0].isDigit() ? "value_" + words : words;
    }

    std::string fresh(const QString& wanted)
    {
        QString name = wanted;
        for (int& copy = m_copies[wanted]; !m_taken.insert(name).second;)
            name = QString("%1_%2").arg(wanted).arg(++copy + 1);
        return name.toStdString();
    }

    std::map<QString, int> m_copies;
    std::set<QString> m_taken = [] {
        const QStringList reserved =
            QString(
                "and as assert async await break class continue def del elif else except finally for from global if "
                "import in is lambda nonlocal not or pass raise return try while with yield row math bisect min "
                "max len sum int CLASSES COLUMNS")
                .split(' ');
        return std::set<QString>(reserved.begin(), reserved.end());
    }();
};

class PythonWriter : public ExpressionWriter {
public:
    explicit PythonWriter(const ModelDescription& model)
        : ExpressionWriter(model.graph, model.results(), {.height = 40, .showsNamed = true}), m_model(model)
    {
        for (const FormulaId step : plan.steps)
            m_variables.push_back(m_names.variable(graph.nodes()[step].name));
    }

    std::string module()
    {
        const std::string calculation = calculate();
        std::string parts(python::columns);
        std::set<std::string> imports{"math", "unicodedata"};
        const auto addPart = [&](ColumnType type, std::string_view part, std::initializer_list<std::string> modules) {
            if (!m_types.contains(type))
                return;
            parts += part;
            imports.insert(modules);
        };
        addPart(ColumnType::Nominal, python::labelColumns, {"re"});
        addPart(ColumnType::Numeric, python::numberColumns, {"decimal", "numbers", "re"});
        addPart(ColumnType::Date, python::dateColumns, {"datetime", "re"});
        addPart(ColumnType::Text, python::textColumns, {"re", "struct"});
        if (m_operations.contains(Operation::KernelSum)) {
            parts += filledIn(python::kernels, {formatNumber(widestSquare), std::to_string(KernelEstimate::mostPerSide),
                                                formatNumber(KernelEstimate::negligible)});
        }
        if (m_operations.contains(Operation::Bin))
            imports.insert("bisect");
        return filledIn("{0}{1}{2}{3}\n\n# The model's columns and tables.\n{4}{5}",
                        {heading(imports), std::string(python::entryPoints), calculation, parts, m_definitions,
                         m_types.contains(ColumnType::Text) ? '\n' + python::wordPatterns() : ""});
    }

private:
    std::string heading(const std::set<std::string>& imports) const
    {
        std::vector<std::string> lines = m_model.about;
        lines.insert(
            lines.end(),
            {"", phrase("Give predict or predict_proba a dict of cells by column, with None for a missing cell."),
             phrase("A number or a date that cannot be read raises ValueError. The row needs these columns:"), ""});
        std::vector<std::string> names;
        for (const std::size_t index : m_model.usedColumns) {
            const ExportedColumn& column = m_model.columns[index];
            lines.push_back(filledIn("    {0}: {1}", {column.attribute.name, column.contentsText()}));
            names.push_back(column.attribute.name);
        }
        std::string text = R"(""")";
        for (const std::string& line : lines) {
            const std::string quoted = python::literal(commentText(line));
            text.append(quoted, 1, quoted.size() - 2) += '\n';
        }
        text += "\"\"\"\n\n";
        for (const std::string& module : imports)
            text += filledIn("import {0}\n", {module});
        const bool hasSequences = m_types.contains(ColumnType::Text) || m_operations.contains(Operation::KernelSum);
        return text + filledIn("from collections.abc import Mapping{0}\nfrom dataclasses import dataclass\n\n"
                               "Row = Mapping[str, object]\n\nCLASSES = {1}\nCOLUMNS = {2}\n",
                               {hasSequences ? ", Sequence" : "", textTuple(m_model.classes), textTuple(names)});
    }

    static std::string textTuple(const std::vector<std::string>& texts, std::size_t indent = 0)
    {
        std::vector<std::string> items(texts.size());
        std::ranges::transform(texts, items.begin(), python::literal);
        return python::bracketed("(", items, ")", indent, 14);
    }

    std::string calculate()
    {
        std::string text = "\n\ndef _calculate(row: Row) -> tuple[int, list[float]]:\n"
                           "    \"\"\"The place of the predicted class, and the probabilities.\"\"\"\n";
        for (m_step = 0; m_step < plan.steps.size(); ++m_step)
            text += assignment(plan.steps[m_step], "    ");
        std::vector<std::string> probabilities;
        probabilities.reserve(m_model.probabilities.size());
        for (const Formula probability : m_model.probabilities)
            probabilities.push_back(expression(probability.id()));
        return text + filledIn("    return {0}, {1}\n",
                               {expression(m_model.predicted.id()), python::bracketed("[", probabilities, "]", 4)});
    }

    bool isInline(FormulaId id) const { return !plan.places[id] || *plan.places[id] == m_step; }

    /// A tree is written as statements, and a long sum or choice with a line for each part.
    std::string assignment(FormulaId id, const std::string& indent)
    {
        constexpr std::size_t longestLine = 80;
        const FormulaNode& node = graph.nodes()[id];
        if (!node.branches || !isInline(id)) {
            std::string value = isInline(id) ? definition(id) : expression(id);
            const bool isLong = isInline(id) && value.size() > longestLine;
            const std::string lineBreak = '\n' + indent + "    ";
            if (isLong && node.operation == Operation::Sum)
                value =
                    filledIn("({0}{1}\n{2})", {lineBreak, joined(argumentsOf(node, true), lineBreak + "+ "), indent});
            else if (isLong && node.operation == Operation::If)
                value = filledIn("({0}{1}\n{2})", {lineBreak, conditional(node, lineBreak), indent});
            return filledIn("{0}{1} = {2}\n", {indent, m_variables[m_step], value});
        }
        std::string text;
        for (const char* keyword = "if"; graph.nodes()[id].branches && isInline(id); keyword = "elif") {
            const std::vector<FormulaId>& parts = graph.nodes()[id].arguments;
            text += filledIn("{0}{1} {2}:{3}\n{4}", {indent, keyword, expression(parts[0]), labelsTested(parts[0]),
                                                     assignment(parts[1], indent + "    ")});
            id = parts[2];
        }
        return text + indent + "else:\n" + assignment(id, indent + "    ");
    }

    /// A comment with the labels behind the numbers in a condition.
    std::string labelsTested(FormulaId condition) const
    {
        const FormulaNode& node = graph.nodes()[condition];
        std::vector<std::string> labels;
        for (const FormulaId id : node.operation == Operation::Any ? node.arguments : std::vector{condition}) {
            const FormulaNode& test = graph.nodes()[id];
            if (test.operation != Operation::Equal || graph.nodes()[test.arguments[0]].operation != Operation::Input)
                return {};
            const ExportedColumn& column = m_model.columns[graph.nodes()[test.arguments[0]].index];
            const auto place = static_cast<std::size_t>(graph.nodes()[test.arguments[1]].number);
            labels.push_back(place < column.missingPlace()    ? column.attribute.labels[place]
                             : place == column.missingPlace() ? phrase("(missing)")
                                                              : phrase("(new label)"));
        }
        return "  # " + commentText(joined(labels));
    }

    /// The name of a constant of the module, which is defined when it is first asked for.
    std::string defined(const FormulaNode& node, bool isList, const char* suffix,
                        const std::function<std::string()>& value)
    {
        const auto [entry, isNew] = m_constants.try_emplace({isList ? Operation::Lookup : node.operation, node.index});
        if (isNew) {
            entry->second = m_names.constant(m_variables[m_step] + suffix);
            m_definitions += filledIn("{0} = {1}\n", {entry->second, value()});
        }
        return entry->second;
    }

    std::string listName(const FormulaNode& node, const char* suffix)
    {
        return defined(node, true, suffix, [&] {
            const std::vector<double>& numbers = graph.list(node.index);
            const bool whole = areWhole(numbers);
            std::vector<std::string> items(numbers.size());
            std::ranges::transform(numbers, items.begin(), [&](double number) {
                const std::string text = formatNumber(number);
                return whole || text.find_first_of(".e") != std::string::npos ? text : text + ".0";
            });
            return python::bracketed("[", items, "]", 0, 50);
        });
    }

    std::string columnObject(const ExportedColumn& column)
    {
        std::vector<std::string> arguments{python::literal(column.attribute.name), missingWordsName(column)};
        m_types.insert(column.attribute.type);
        if (column.attribute.isText())
            return python::bracketed("_Texts(", arguments, ")");
        if (column.attribute.type == ColumnType::Date) {
            arguments.push_back("order=" + python::literal(column.reading.dateOrder));
            return python::bracketed("_Dates(", arguments, ")");
        }
        if (column.attribute.isNominal()) {
            arguments.push_back(textTuple(column.attribute.labels, 4));
            if (!column.attribute.reading)
                arguments.emplace_back("keeps_gaps=True");
            return python::bracketed("_Labels(", arguments, ")");
        }
        arguments.push_back(shared("number pattern", python::literal(column.cellPattern())));
        arguments.push_back("thousands=" + python::literal(std::string{column.thousandsMark()}));
        if (column.takesClockTimes())
            arguments.emplace_back(column.reading.minutesFirst ? "clock=60" : "clock=1");
        return python::bracketed("_Numbers(", arguments, ")");
    }

    std::string missingWordsName(const ExportedColumn& column)
    {
        return shared("missing cells", textTuple(column.missingWords));
    }

    /// The name of a constant that several columns may have in common.
    std::string shared(const char* name, const std::string& value)
    {
        const auto [entry, isNew] = m_shared.try_emplace(value);
        if (isNew) {
            entry->second = m_names.constant(name);
            m_definitions += filledIn("{0} = {1}\n", {entry->second, value});
        }
        return entry->second;
    }

    std::string conditional(const FormulaNode& node, const std::string& gap)
    {
        return filledIn("{0}{3}if {1}{3}else {2}", {operand(node.arguments[1]), expression(node.arguments[0]),
                                                    expression(node.arguments[2]), gap});
    }

    /// 1e+12, not its thirteen digits.
    std::string numberText(double number) override
    {
        const std::string rounded = formatSignificant(number, 1);
        return !areWhole({number}) && parseNumber(rounded) == number ? rounded : formatNumber(number);
    }

    std::string stepName(std::size_t place) override { return m_variables[place]; }

    bool isInfix(const FormulaNode& node) const override
    {
        return ExpressionWriter::isInfix(node) || node.operation == Operation::If || node.operation == Operation::Bin;
    }

    std::string operationText(const FormulaNode& node) override
    {
        using enum Operation;
        static const std::map<Operation, std::string> patterns{
            {Missing, "math.nan"},          {Square, "_square({0})"},         {Root, "math.sqrt({0})"},
            {Exp, "math.exp({0})"},         {Log, "math.log({0})"},           {Floor, "math.floor({0})"},
            {IsMissing, "math.isnan({0})"}, {IsKnown, "not math.isnan({0})"}, {IsNines, "_is_nines({0})"},
            {HasNoText, "not {0}"},         {WordCount, "len({0})"},          {WordNorm, "math.hypot(*{0}.values())"}};
        static const std::map<Operation, std::string> operators{{Quotient, " / "}, {Any, " or "},   {All, " and "},
                                                                {Differs, " != "}, {Equal, " == "}, {AtMost, " <= "},
                                                                {AtLeast, " >= "}};
        m_operations.insert(node.operation);
        if (const auto found = operators.find(node.operation); found != operators.end())
            return joined(argumentsOf(node, true), found->second);
        if (node.operation == If)
            return conditional(node, " ");
        const std::vector<std::string> given = argumentsOf(node);
        switch (node.operation) {
        case Input:
            return defined(node, false, " column", [&] { return columnObject(m_model.columns[node.index]); }) +
                   ".read(row)";
        case Least:
        case Greatest:
            return filledIn(node.operation == Least ? "min({0})" : "max({0})", {joined(given)});
        case Bin:
            return filledIn("{0} if math.isnan({1}) else bisect.bisect_left({2}, {1})",
                            {std::to_string(graph.list(node.index).size() + 1), given[0], listName(node, " cuts")});
        case Lookup:
            return filledIn("{0}[{1}]", {listName(node, " table"), given[0]});
        case KernelSum:
            return filledIn("_kernel_sum({0}, {1}, {2})",
                            {joined(given), listName(node, " kernels"), formatNumber(node.number)});
        case Tokens:
            return defined(node, false, " rules", [&] { return python::tokenizerOf(graph.wordSource(node.index)); }) +
                   filledIn(".split({0})", given);
        case Words:
            return defined(node, false, " list", [&] { return python::vocabularyOf(graph.wordSource(node.index)); }) +
                   filledIn(".features({0})", given);
        case WordValue:
            return filledIn("{0}.get({1}, 0.0)", {given[0], std::to_string(node.index)});
        case WordSum:
            return filledIn(node.number == 1 ? "sum({0}[_place] for _place in {1})"
                                             : "sum(_value * {0}[_place] for _place, _value in {1}.items())",
                            {listName(node, " table"), given[0]});
        default:
            return filledIn(patterns.at(node.operation), given);
        }
    }

    const ModelDescription& m_model;
    PythonNames m_names;
    std::vector<std::string> m_variables;
    /// The one that is being written.
    std::size_t m_step = 0;
    std::map<std::pair<Operation, std::size_t>, std::string> m_constants;
    std::map<std::string, std::string> m_shared;
    std::string m_definitions;
    std::set<ColumnType> m_types;
    std::set<Operation> m_operations;
};

} // namespace

std::string pythonModule(const ModelDescription& model)
{
    return PythonWriter(model).module();
}

} // namespace thymus
