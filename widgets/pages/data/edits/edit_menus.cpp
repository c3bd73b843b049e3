#include "widgets/pages/data/edits/edit_menus.h"

#include "core/io/edits/expression_text.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/pages/data/edits/edit_dialog.h"
#include "widgets/workspace/workspace.h"

#include <QMenu>

namespace thymus {

QPushButton* makeMenuButton(const QString& text, QMenu* menu)
{
    QPushButton* button = makeButton(text, {}, "", "chevron-down");
    button->setIconSize({10, 10});
    button->setLayoutDirection(Qt::RightToLeft);
    button->setMenu(menu);
    return button;
}

QMenu* makeTableEditMenu(QWidget* parent, EditQueue& queue)
{
    using enum TableEdit::Kind;
    auto* menu = new QMenu(parent);
    menu->addAction(EditDialog::tr("Compute a column…"), [=, &queue] { askForExpression(parent, queue, Derive); });
    menu->addAction(EditDialog::tr("Keep rows by a condition…"),
                    [=, &queue] { askForExpression(parent, queue, Where); });
    menu->addAction(EditDialog::tr("Drop duplicate rows"), [&queue] { queue.add({{DropCopies}}); });
    menu->addSeparator();
    menu->addAction(EditDialog::tr("Append a file…"), [=, &queue] {
        if (const auto path = askOpenPath(parent, EditDialog::tr("Append a file"), tableFilters()); !path.empty())
            queue.add({{Append, {}, path.string()}});
    });
    menu->addAction(EditDialog::tr("Join a file…"), [=, &queue] { askForJoin(parent, queue); });
    return menu;
}

QMenu* makeColumnEditMenu(QWidget* parent, EditQueue& queue, const std::function<std::vector<std::size_t>()>& selected)
{
    auto* menu = new QMenu(EditDialog::tr("Edit column"), parent);
    using Ask = void (*)(QWidget*, EditQueue&, std::size_t);
    const auto addForOne = [&](const QString& text, Ask ask) {
        return menu->addAction(text, [=, &queue] { ask(parent, queue, selected().at(0)); });
    };
    QAction* rename = addForOne(EditDialog::tr("Rename…"), askForColumnName);
    QAction* recode = addForOne(EditDialog::tr("Rename or merge values…"), askForRecoding);
    QAction* missing = menu->addAction(EditDialog::tr("Code for missing…"),
                                       [=, &queue] { askForMissingCode(parent, queue, selected()); });
    QAction* classes = addForOne(EditDialog::tr("Make classes…"), askForClassCuts);
    QAction* parts =
        addForOne(EditDialog::tr("Add the parts of the date"), [](QWidget*, EditQueue& edits, std::size_t column) {
            edits.add(datePartEdits(columnsToEdit(edits), column));
        });
    QObject::connect(menu, &QMenu::aboutToShow, [=, &queue] {
        const std::vector<std::size_t> columns = queue.workspace().table() ? selected() : std::vector<std::size_t>();
        const bool one = columns.size() == 1;
        const auto is = [&](ColumnType type) {
            return one && columnsToEdit(queue).column(columns[0]).attribute().type == type;
        };
        rename->setEnabled(one);
        recode->setEnabled(one);
        missing->setEnabled(!columns.empty());
        classes->setEnabled(is(ColumnType::Numeric));
        parts->setEnabled(is(ColumnType::Date));
    });
    return menu;
}

} // namespace thymus
