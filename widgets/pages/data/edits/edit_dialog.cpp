#include "widgets/pages/data/edits/edit_dialog.h"

#include "core/io/table_reader.h"
#include "widgets/workspace/workspace.h"

#include <QLineEdit>
#include <QPointer>

namespace thymus {

EditDialog::EditDialog(QWidget* parent, EditQueue& queue, const QString& title, const QString& hint)
    : QDialog(parent),
      m_queue(queue),
      m_body(columnOf({})),
      m_problem(new Banner),
      m_apply(makeButton(tr("Apply"), {}, "primary"))
{
    setWindowTitle(title);
    setAccessibleName(title);
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(460);
    QVBoxLayout* layout =
        columnOf({new ElidedLabel(title, "heading"), makeParagraph(hint, "muted"), widgetOf(m_body), m_problem,
                  widgetOf(rowOf({nullptr, makeButton(tr("Cancel"), [this] { reject(); }), m_apply}))},
                 12);
    layout->setStretch(2, 1);
    layout->setContentsMargins(24, 16, 24, 16);
    setLayout(layout);
    connect(this, &QDialog::rejected, &queue, &EditQueue::cancel);
}

QLineEdit* EditDialog::addField(const QString& label, const QString& text)
{
    auto* field = new QLineEdit(text);
    field->setAccessibleName(label);
    field->selectAll();
    m_body->addLayout(columnOf({makeLabel(label), field}, 4));
    if (!focusWidget())
        field->setFocus();
    return field;
}

void EditDialog::showProblem(const QString& text)
{
    // The dialog shows which edit it is.
    const QString lead = tr(" cannot be made. ");
    m_problem->showMessage(Banner::Tone::Problem, text.contains(lead) ? text.section(lead, 1) : text);
    if (isVisible())
        resize(width(), std::max(height(), heightForWidth(width())));
}

void EditDialog::run(std::function<void(EditQueue::Outcome)> submit)
{
    for (QPushButton* button : findChildren<QPushButton*>())
        button->setAutoDefault(false);
    m_apply->setDefault(true);
    connect(m_apply, &QPushButton::clicked, this, [this, submit = std::move(submit)] {
        m_apply->setEnabled(false);
        submit([dialog = QPointer(this)](const QString& refusal) {
            if (!dialog)
                return;
            dialog->m_apply->setEnabled(true);
            dialog->showProblem(refusal);
            if (refusal.isEmpty())
                dialog->accept();
        });
    });
    open();
}

void EditDialog::runToAdd(std::function<std::vector<TableEdit>()> edits)
{
    run([this, edits = std::move(edits)](EditQueue::Outcome outcome) { m_queue.add(edits(), std::move(outcome)); });
}

Dataset columnsToEdit(const EditQueue& queue)
{
    return columnsOf(*queue.workspace().table());
}

} // namespace thymus
