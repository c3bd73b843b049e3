#include "core/export/sql_query.h"

#include "core/base/text.h"
#include "core/export/model_description.h"
#include "core/export/sql_dialect.h"
#include "core/export/step_plan.h"
#include "core/math/kernel_estimate.h"

#include <QStringList>

#include <algorithm>

namespace thymus {
namespace {

class SqlWriter : public ExpressionWriter {
public:
    SqlWriter(const ModelDescription& model, const SqlDialect& dialect)
        : ExpressionWriter(model.graph, model.checkedResults(),
                           {.height = dialect.height(), .shortList = dialect.shortList()}),
          m_model(model),
          m_dialect(dialect)
    {
        for (const std::vector<std::size_t>& used : plan.uses) {
            std::size_t layer = 0;
            for (const std::size_t earlier : used)
                layer = std::max(layer, m_layerOfStep[earlier] + 1);
            m_layerOfStep.push_back(layer);
        }
    }

    std::string query(const std::string& table)
    {
        std::vector<std::string> computed;
        std::vector<std::string> results;
        for (const Formula result : m_model.checkedResults()) {
            computed.push_back(expression(result.id()));
            results.push_back(m_dialect.result(results.size()).value_or(computed.back()));
        }
        std::string labels;
        for (std::size_t c = 0; c < m_model.classes.size(); ++c)
            labels += filledIn(" WHEN {0} THEN {1}", {std::to_string(c), m_dialect.literal(m_model.classes[c])});
        results.front() = filledIn("CASE {0}{1} END", {results.front(), labels});

        std::string select = "SELECT source.*";
        const std::vector<std::string> names = m_model.resultNames();
        for (std::size_t place = 0; place < names.size(); ++place) {
            select += filledIn(m_model.unreadableCells.constant() ? ",\n  {0} AS {1}"
                                                                  : ",\n  CASE {2} WHEN 0 THEN {0} END AS {1}",
                               {results[place], m_dialect.identifier(names[place]), results.back()});
        }
        std::vector<std::string> parts;
        for (const QString& part : QString::fromStdString(table).split('.'))
            parts.push_back(m_dialect.identifier(part.toStdString()));
        return filledIn("{0}{1}\nFROM {2} AS source\n{3};\n",
                        {heading(), select, joined(parts, "."), m_dialect.joins(layers(), computed)});
    }

private:
    std::string heading() const
    {
        std::vector<std::string> lines = m_model.about;
        lines.push_back(m_dialect.requirements());
        lines.push_back(
            phrase("NULL is a missing cell. A row gets no answer if one of its numbers or dates cannot be read."));
        lines.push_back(phrase("The table needs these columns:"));
        for (const std::size_t index : m_model.usedColumns) {
            const ExportedColumn& column = m_model.columns[index];
            lines.push_back(filledIn("  {0}: {1}", {column.attribute.name, column.contentsText()}));
        }
        std::string text;
        for (const std::string& line : lines)
            text += filledIn("-- {0}\n", {commentText(line)});
        return text;
    }

    SqlDialect::Layers layers()
    {
        SqlDialect::Layers layers(std::ranges::max(m_layerOfStep) + 1);
        std::vector<std::size_t> lastUses(plan.steps.size());
        for (const Formula result : m_model.checkedResults()) {
            if (const std::optional<std::size_t> place = plan.places[result.id()])
                lastUses[*place] = layers.size();
        }
        for (std::size_t place = 0; place < plan.steps.size(); ++place) {
            for (const std::size_t used : plan.uses[place])
                lastUses[used] = std::max(lastUses[used], m_layerOfStep[place]);
        }
        for (std::size_t place = 0; place < plan.steps.size(); ++place) {
            const FormulaNode& node = graph.nodes()[plan.steps[place]];
            layers[m_layerOfStep[place]].push_back(
                {columnName(place), definition(plan.steps[place]), node.whole, node.name, lastUses[place]});
        }
        return layers;
    }

    static std::string columnName(std::size_t place) { return 'v' + std::to_string(place + 1); }
    std::string stepName(std::size_t place) override
    {
        return m_dialect.reference(columnName(place), m_layerOfStep[place]);
    }
    std::string numberText(double number) override { return m_dialect.number(number); }

    std::string cellOf(const ExportedColumn& column) const
    {
        return "source." + m_dialect.identifier(column.attribute.name);
    }

    std::string isMissingWord(const ExportedColumn& column) const
    {
        std::vector<std::string> words{"''"};
        for (const std::string& word : column.missingWords)
            words.push_back(m_dialect.literal(word));
        return filledIn("{0} IN ({1})", {m_dialect.exactly(m_dialect.textOf(cellOf(column))), joined(words)});
    }

    template <class Key, class Write>
    static std::string placeCases(const std::string& key, const ExportedColumn::Places<Key>& places, const Write& write,
                                  const std::string& otherwise)
    {
        std::string cases;
        for (const auto& [known, place] : places)
            cases += filledIn(" WHEN {0} THEN {1}", {write(known), std::to_string(place)});
        return places.empty() ? otherwise : filledIn("CASE {0}{1}\n      ELSE {2} END", {key, cases, otherwise});
    }

    std::string labelPlace(const ExportedColumn& column) const
    {
        const std::string text = m_dialect.textOf(cellOf(column));
        std::string loose = text;
        for (const std::string& gap : ExportedColumn::looseGaps())
            loose = filledIn("replace({0}, {1}, '')", {loose, m_dialect.literal(gap)});
        loose = m_dialect.exactly(m_dialect.withoutStop("lower(" + loose + ')'));
        const auto literal = [this](const std::string& label) { return m_dialect.literal(label); };
        const auto number = [this](double value) { return m_dialect.number(value); };

        std::string place = std::to_string(column.unseenPlace());
        place = placeCases(m_dialect.numberOfText(text, ExportedColumn({}, {})), column.numberLabels(), number, place);
        place = placeCases(loose, column.looseLabels(), literal, place);
        place = filledIn("CASE WHEN {0} THEN {1}\n      ELSE {2} END",
                         {isMissingWord(column), std::to_string(column.missingPlace()), place});
        return placeCases(m_dialect.exactly(text), column.exactLabels(), literal, place);
    }

    std::string input(const ExportedColumn& column) const
    {
        if (column.attribute.isNominal())
            return labelPlace(column);
        const std::string text = m_dialect.textOf(cellOf(column));
        if (column.attribute.type == ColumnType::Date)
            return filledIn("CASE WHEN {0} THEN NULL\n      ELSE {1} END",
                            {isMissingWord(column), m_dialect.dateOfText(text, column)});
        const auto [isTyped, number] = m_dialect.typedNumber(cellOf(column));
        return filledIn("CASE WHEN {0} THEN {1}\n      WHEN {2} THEN NULL\n      ELSE {3} END",
                        {isTyped, number, isMissingWord(column), m_dialect.numberOfText(text, column)});
    }

    std::string kernelSum(const FormulaNode& node)
    {
        const std::vector<std::string> given = argumentsOf(node, true);
        const std::string z =
            filledIn(m_dialect.pattern(Operation::Quotient), {'(' + given[0] + " - {1})", numberText(node.number)});
        const std::string square = filledIn("power({0}, 2), {1}", {z, numberText(widestSquare)});
        const std::string exponent =
            filledIn("-{0} / 2 - {1}", {filledIn(m_dialect.pattern(Operation::Least), {square}), given[1]});
        const std::string term =
            filledIn("CASE WHEN {0} - {1} BETWEEN -{3} AND {3} - 1 AND {4} > {5} THEN {2} * exp({4}) ELSE 0 END",
                     {"{0}", given[2], "{2}", std::to_string(KernelEstimate::mostPerSide), exponent,
                      numberText(KernelEstimate::negligible)});
        return m_dialect.sumOverKernels(graph.list(node.index), term);
    }

    std::string operationText(const FormulaNode& node) override
    {
        using enum Operation;
        static const std::map<Operation, std::string> patterns{
            {Missing, "NULL"},       {Square, "power({0}, 2)"},  {Root, "sqrt({0})"},
            {Exp, "exp({0})"},       {Log, "ln({0})"},           {If, "CASE WHEN {0} THEN {1} ELSE {2} END"},
            {Differs, "{0} <> {1}"}, {Equal, "{0} = {1}"},       {AtMost, "{0} <= {1}"},
            {AtLeast, "{0} >= {1}"}, {IsMissing, "{0} IS NULL"}, {IsKnown, "{0} IS NOT NULL"}};
        switch (node.operation) {
        case Input:
            return input(m_model.columns[node.index]);
        case HasDigit: {
            const ExportedColumn& column = m_model.columns[node.index];
            return filledIn("{0} AND NOT ({1})",
                            {m_dialect.hasDigit(m_dialect.textOf(cellOf(column))), isMissingWord(column)});
        }
        case Any:
        case All:
            return joined(argumentsOf(node, true), node.operation == Any ? " OR " : " AND ");
        case Least:
        case Greatest:
            return filledIn(m_dialect.pattern(node.operation), {joined(argumentsOf(node))});
        case Quotient:
        case Floor:
        case IsNines:
            return filledIn(m_dialect.pattern(node.operation), argumentsOf(node, true));
        case Bin: {
            const std::vector<double>& cuts = graph.list(node.index);
            const std::string value = operand(node.arguments[0]);
            return filledIn("CASE WHEN {0} IS NULL THEN {1} ELSE {2} END",
                            {value, std::to_string(cuts.size() + 1), m_dialect.cutsBelow(cuts, value)});
        }
        case Lookup:
            return m_dialect.lookup(graph.list(node.index), operand(node.arguments[0]));
        case KernelSum:
            return kernelSum(node);
        default:
            return filledIn(patterns.at(node.operation), argumentsOf(node));
        }
    }

    const ModelDescription& m_model;
    const SqlDialect& m_dialect;
    std::vector<std::size_t> m_layerOfStep;
};

} // namespace

std::string sqlQuery(const ModelDescription& model, const SqlDialect& dialect, const std::string& table)
{
    model.requirePlainColumns();
    return SqlWriter(model, dialect).query(table);
}

} // namespace thymus
