#pragma once

#include "core/export/model_description.h"
#include "core/export/step_plan.h"
#include "core/io/output/xlsx_writer.h"

namespace thymus {

/// A model's steps as formulas that Excel 2013 and LibreOffice both calculate. A missing number is the empty text.
class SheetFormulas : private ExpressionWriter {
public:
    /// Where a sheet has each step, and the cell of each of the model's `usedColumns`.
    struct Addresses {
        std::function<std::string(std::size_t)> step;
        std::function<std::string(std::size_t)> cell;
    };

    explicit SheetFormulas(const ModelDescription& model);

    /// For the formulas that are asked for from now on.
    void place(Addresses addresses) { m_addresses = std::move(addresses); }

    std::size_t stepCount() const { return plan.steps.size(); }
    const FormulaNode& stepNode(std::size_t place) const { return graph.nodes()[plan.steps[place]]; }
    std::string stepFormula(std::size_t place) { return definition(plan.steps[place]); }
    /// In the order of `resultNames`.
    std::vector<std::string> results();
    std::string labelRange(const ExportedColumn& column);
    /// The value of a cell on another sheet, for the steps to read in its place.
    static std::string copyOfCell(const std::string& cell, const ExportedColumn& column);
    /// The place of the one cell of the row that has this name, or "none".
    static std::string placeOfName(const std::string& name, const std::string& row);

    /// The lists that the formulas so far refer to.
    XlsxSheet tables() const;

private:
    std::string stepName(std::size_t place) override { return m_addresses.step(place); }
    std::string operationText(const FormulaNode& node) override;

    std::string range(const XlsxRow& cells);
    std::string numberRange(const std::vector<double>& numbers);
    template <class Key>
    std::string placeAmong(const std::string& key, const ExportedColumn::Places<Key>& places,
                           const std::string& otherwise);
    std::string cellOf(std::size_t column) const;
    std::string isMissingWord(std::size_t column);
    std::string input(std::size_t column);
    std::string kernelSum(const FormulaNode& node);

    const ModelDescription& m_model;
    Addresses m_addresses;
    /// All lists stand below each other, in one column.
    XlsxRow m_listed;
    std::map<XlsxRow, std::string> m_ranges;
};

/// A, B, ..., AA, for a column from 0.
std::string sheetColumnName(std::size_t column);
/// A short text in a formula.
std::string sheetText(const std::string& text);

} // namespace thymus
