#include "core/io/edits/column_edits.h"
#include "core/io/edits/expression.h"
#include "core/io/edits/expression_text.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/data/edits/edit_dialog.h"
#include "widgets/pages/data/table_profile.h"

#include <QFontDatabase>
#include <QHeaderView>
#include <QLineEdit>
#include <QTableView>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t previewedRows = 50;

struct ExpressionPreview {
    Table rows;
    QString summary;
};

/// The first rows of the result beside its inputs. A condition is tried on all rows, to count those that stay.
ExpressionPreview previewExpression(const Dataset& table, const TableEdit& edit, const RunContext& context)
{
    std::vector<RowIndex> first(std::min(table.rowCount(), previewedRows));
    std::iota(first.begin(), first.end(), RowIndex{0});
    std::vector<ColumnPtr> inputs;
    for (const std::size_t input : resolveExpression(table, edit.subject).inputs)
        inputs.push_back(gatheredColumn(table.column(input), first));
    std::vector<ColumnPtr> shown = inputs;
    ExpressionPreview preview;
    if (edit.kind == TableEdit::Kind::Where) {
        const std::vector<RowIndex> kept = rowsWhere(table, edit.subject, context);
        Buffer<Code> codes(first.size());
        std::ranges::transform(first, codes.begin(),
                               [&](RowIndex row) { return std::ranges::binary_search(kept, row) ? 0 : 1; });
        const std::vector<std::string> answers{EditDialog::tr("yes").toStdString(), EditDialog::tr("no").toStdString()};
        shown.insert(shown.begin(), std::make_shared<Column>(
                                        Attribute{EditDialog::tr("Kept").toStdString(), ColumnType::Nominal, answers},
                                        std::move(codes)));
        preview.summary =
            EditDialog::tr("Keeps %1 of %2 rows.").arg(countLabel(kept.size()), countLabel(table.rowCount()));
    } else {
        if (inputs.empty())
            inputs.push_back(gatheredColumn(table.column(0), first));
        shown.insert(shown.begin(), computeColumn(withColumns({}, inputs), edit.subject, edit.column, context));
        if (table.find(edit.column))
            preview.summary = EditDialog::tr("This replaces the column %1.").arg(qt(edit.column));
    }
    preview.rows.textColumns = shown.size();
    preview.rows.rows.resize(first.size());
    for (const ColumnPtr& column : shown) {
        preview.rows.header.push_back(column->name());
        for (const RowIndex row : first)
            preview.rows.rows[row].push_back(column->isMissing(row) ? "?" : column->cellText(row).substr(0, 200));
    }
    return preview;
}

QComboBox* makeInserter(const QString& title, const QStringList& entries, const QStringList& texts, QLineEdit* field)
{
    QComboBox* combo = makeCombo(title, [](int) {}, 16);
    combo->setPlaceholderText(title);
    fillCombo(combo, entries, -1);
    QObject::connect(combo, &QComboBox::activated, field, [=](int index) {
        field->insert(texts[index]);
        field->setFocus();
        combo->setCurrentIndex(-1);
    });
    return combo;
}

QLayout* makeInserters(const Dataset& table, QLineEdit* field)
{
    QStringList names;
    for (const ColumnPtr& column : table.columns())
        names << qt(nameInExpression(column->name()));
    const std::vector<std::pair<QString, QString>> examples{
        {EditDialog::tr("If, then, else"), "iif(x > 0, 'yes', 'no')"},
        {EditDialog::tr("Ranges"), "case when x < 18 then 'child' when x >= 18 then 'adult' end"},
        {EditDialog::tr("Is not missing"), "x is not null"},
        {EditDialog::tr("Is one of"), "x in ('a', 'b')"},
        {EditDialog::tr("Contains"), "x like '%word%'"},
        {EditDialog::tr("Logarithm"), "ln(x + 1)"},
        {EditDialog::tr("Power"), "power(x, 2)"},
        {EditDialog::tr("Round"), "round(x, 1)"},
        {EditDialog::tr("First letter"), "substr(x, 1, 1)"},
        {EditDialog::tr("Text before a sign"), "substr(x, 1, instr(x, ',') - 1)"},
        {EditDialog::tr("Text after a sign"), "substr(x, instr(x, ',') + 1)"},
        {EditDialog::tr("Days between dates"), "julianday(x) - julianday('2024-01-31')"}};
    QStringList titles;
    QStringList texts;
    for (const auto& [title, text] : examples) {
        titles << title;
        texts << text;
    }
    return rowOf({makeInserter(EditDialog::tr("Insert a column"), columnNames(table), names, field),
                  makeInserter(EditDialog::tr("Insert an example"), titles, texts, field), nullptr});
}

} // namespace

void askForExpression(QWidget* parent, EditQueue& queue, TableEdit::Kind kind)
{
    const Dataset table = columnsToEdit(queue);
    const bool derives = kind == TableEdit::Kind::Derive;
    const QString quoting =
        EditDialog::tr("Text goes in 'single quotes', and a name with spaces in \"double quotes\".");
    auto* dialog = new EditDialog(
        parent, queue, derives ? EditDialog::tr("Compute a column") : EditDialog::tr("Keep rows by a condition"),
        (derives ? EditDialog::tr("Write an SQLite expression, such as weight / power(height, 2).")
                 : EditDialog::tr("Write an SQLite condition, such as age >= 18 and sex = 'f'. A row is "
                                  "excluded if the answer is false or missing.")) +
            ' ' + quoting);
    const QLineEdit* name = derives ? dialog->addField(EditDialog::tr("Name")) : nullptr;
    QLineEdit* expression = dialog->addField(derives ? EditDialog::tr("Expression") : EditDialog::tr("Condition"));
    expression->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont).family());
    dialog->body()->addLayout(makeInserters(table, expression));
    auto* rows = new TextTableModel(dialog);
    auto* view = new QTableView;
    view->setAccessibleName(EditDialog::tr("Preview"));
    view->setModel(rows);
    styleTableView(view);
    view->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    QLabel* summary = makeLabel({}, "muted");
    dialog->body()->addWidget(new Card(view), 1);
    dialog->body()->addWidget(summary);
    dialog->resize(680, 560);

    const auto edit = [=] {
        return TableEdit{kind, name ? name->text().trimmed().toStdString() : "",
                         expression->text().trimmed().toStdString()};
    };
    auto* job = new Job(dialog);
    const auto show = [=](ExpressionPreview preview, const QString& problem) {
        rows->setTable(std::move(preview.rows));
        summary->setText(preview.summary);
        dialog->showProblem(problem);
    };
    // Half an expression is always wrong, so the reason waits for a pause in the typing.
    auto* pause = new QTimer(dialog);
    pause->setSingleShot(true);
    QObject::connect(job, &Job::failed, dialog, [=](const QString& reason) {
        pause->disconnect(dialog);
        pause->callOnTimeout(dialog, [=] { show({}, reason); });
        pause->start(500);
    });
    for (const QLineEdit* field : dialog->findChildren<QLineEdit*>()) {
        QObject::connect(field, &QLineEdit::textChanged, dialog, [=] {
            pause->stop();
            job->start(
                [table, typed = edit()](const RunContext& context) {
                    return typed.subject.empty() ? ExpressionPreview() : previewExpression(table, typed, context);
                },
                [=](ExpressionPreview preview) { show(std::move(preview), {}); });
        });
    }
    dialog->runToAdd([edit] { return std::vector{edit()}; });
}

} // namespace thymus
