#include "core/data/labels.h"
#include "core/data/summary.h"
#include "core/io/edits/edited_table.h"
#include "core/io/table_reader.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/pages/data/edits/edit_dialog.h"
#include "widgets/pages/data/table_profile.h"
#include "widgets/workspace/workspace.h"

#include <QLineEdit>
#include <QListWidget>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t maxListedValues = 1000;

/// The commonest first, with missing cells as a blank.
std::vector<std::pair<std::string, std::size_t>> valuesByCount(const ColumnPtr& column)
{
    const ColumnPtr labelled = column->isNumeric() ? asNominal(column, maxListedValues) : column;
    if (!labelled)
        return {};
    const ColumnSummary summary = summarise(*labelled);
    std::vector<std::size_t> codes(summary.counts.size());
    std::iota(codes.begin(), codes.end(), std::size_t{0});
    std::ranges::stable_sort(codes, std::greater(), [&](std::size_t code) { return summary.counts[code]; });
    codes.resize(std::min(codes.size(), maxListedValues));
    std::vector<std::pair<std::string, std::size_t>> values;
    values.reserve(codes.size() + 1);
    for (const std::size_t code : codes)
        values.emplace_back(labelled->attribute().labels[code], summary.counts[code]);
    if (summary.missing > 0)
        values.emplace_back("", summary.missing);
    return values;
}

std::string typedText(const QLineEdit* field)
{
    return field->text().trimmed().toStdString();
}

} // namespace

void askForColumnName(QWidget* parent, EditQueue& queue, std::size_t column)
{
    const std::string name = columnsToEdit(queue).column(column).name();
    auto* dialog = new EditDialog(parent, queue, EditDialog::tr("Rename %1").arg(qt(name)),
                                  EditDialog::tr("A saved model accepts either name in new rows."));
    const QLineEdit* field = dialog->addField(EditDialog::tr("New name"), qt(name));
    dialog->runToAdd([name, field] {
        return typedText(field) == name ? std::vector<TableEdit>()
                                        : std::vector<TableEdit>{{TableEdit::Kind::Rename, name, {}, typedText(field)}};
    });
}

void askForRecoding(QWidget* parent, EditQueue& queue, std::size_t column)
{
    const ColumnPtr cells = columnsToEdit(queue).columns()[column];
    const auto values = valuesByCount(cells);
    if (values.empty()) {
        queue.refused(EditDialog::tr("%1 has too many different numbers to list. Use Edit, Compute a column.")
                          .arg(qt(cells->name())));
        return;
    }
    auto* dialog =
        new EditDialog(parent, queue, EditDialog::tr("Rename or merge the values of %1").arg(qt(cells->name())),
                       EditDialog::tr("Select one value, or several with Shift or Ctrl. They all get the new value."));
    auto* list = new QListWidget;
    setLook(list, "boxed");
    list->setAccessibleName(EditDialog::tr("Values"));
    list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    for (const auto& [value, count] : values)
        list->addItem(
            QString("%1  (%2)")
                .arg(value.empty() ? EditDialog::tr("missing") : qt(value).left(80).simplified(), countLabel(count)));
    list->setCurrentRow(0);
    dialog->body()->addWidget(list, 1);
    QLineEdit* field = dialog->addField(EditDialog::tr("New value"));
    dialog->run([=, &queue](const EditQueue::Outcome& outcome) {
        std::vector<TableEdit> edits;
        for (int row = 0; row < list->count(); ++row) {
            if (list->item(row)->isSelected() && values[row].first != typedText(field))
                edits.push_back({TableEdit::Kind::Recode, cells->name(), values[row].first, typedText(field)});
        }
        if (edits.empty() || typedText(field).empty())
            outcome(EditDialog::tr("Select the values to change, and type their new value."));
        else
            queue.add(edits, outcome);
    });
}

void askForMissingCode(QWidget* parent, EditQueue& queue, const std::vector<std::size_t>& columns)
{
    const std::shared_ptr<const LoadedTable> table = queue.workspace().table();
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(),
                           [&](std::size_t column) { return table->dataset.column(column).name(); });
    auto* dialog = new EditDialog(parent, queue, EditDialog::tr("A code for missing in %1").arg(qt(names).join(", ")),
                                  EditDialog::tr("Cells with this value count as missing. Other columns keep it."));
    const QLineEdit* field = dialog->addField(EditDialog::tr("Code"));
    dialog->run([=, &queue](const EditQueue::Outcome& outcome) {
        const auto change = [=, code = typedText(field)](ReadOptions& options, const RunContext&) {
            for (const std::size_t column : columns) {
                // The reader can do more: without a code such as "unknown", a column may turn out to be numeric.
                if (const std::optional<std::string> name = nameInFile(*table, column))
                    options.set("missing-in", *name + '=' + code);
                else
                    options.edits.push_back({TableEdit::Kind::Recode, table->dataset.column(column).name(), code});
            }
        };
        if (typedText(field).empty())
            outcome(EditDialog::tr("Type the code, such as 0 or -999."));
        else
            queue.change(EditDialog::tr("Add a code for missing"), change, outcome);
    });
}

void askForJoin(QWidget* parent, EditQueue& queue)
{
    const std::filesystem::path path = askOpenPath(parent, EditDialog::tr("Join a file"), tableFilters());
    if (path.empty() || !queue.workspace().table())
        return;
    auto* dialog =
        new EditDialog(parent, queue, EditDialog::tr("Join %1").arg(pathText(path.filename())),
                       EditDialog::tr("Each row gets the columns of the file's row with the same key. The key has "
                                      "the same name in both tables, and does not repeat in the file."));
    const Dataset table = columnsToEdit(queue);
    QComboBox* key = makeCombo(EditDialog::tr("Key"), [](int) {}, 24);
    fillCombo(key, columnNames(table), 0);
    dialog->body()->addLayout(rowOf({makeLabel(EditDialog::tr("Key")), key, nullptr}));

    auto* job = new Job(dialog);
    QObject::connect(job, &Job::failed, dialog, &EditDialog::showProblem);
    QObject::connect(key, &QComboBox::activated, job, &Job::stop);
    const auto firstSharedColumn = [path, table](const RunContext& context) {
        const Dataset other = readTableColumns(path, {}, {}, context).dataset;
        const auto shared = std::ranges::find_if(
            table.columns(), [&](const ColumnPtr& one) { return other.find(one->name()).has_value(); });
        return shared == table.columns().end() ? 0 : static_cast<int>(shared - table.columns().begin());
    };
    job->start(firstSharedColumn, [key](int column) { key->setCurrentIndex(column); });
    dialog->runToAdd([=] {
        return std::vector<TableEdit>{{TableEdit::Kind::Join, table.column(key->currentIndex()).name(), path.string()}};
    });
}

} // namespace thymus
