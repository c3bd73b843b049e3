#pragma once

#include "core/data/dataset.h"
#include "widgets/forms/parts.h"
#include "widgets/pages/data/edits/edit_queue.h"

#include <QDialog>

class QLineEdit;

namespace thymus {

/// Asks for the details of an edit. It stays open, with the reason, if the edit is refused, and deletes itself.
class EditDialog : public QDialog {
    Q_OBJECT

public:
    EditDialog(QWidget* parent, EditQueue& queue, const QString& title, const QString& hint);

    QVBoxLayout* body() const { return m_body; }
    QLineEdit* addField(const QString& label, const QString& text = {});
    /// Empty hides it.
    void showProblem(const QString& text);

    /// Opens the dialog. Apply calls `submit`, which hands `outcome` to the queue.
    void run(std::function<void(EditQueue::Outcome outcome)> submit);
    /// As `run`, where Apply adds edits.
    void runToAdd(std::function<std::vector<TableEdit>()> edits);

private:
    EditQueue& m_queue;
    QVBoxLayout* m_body;
    Banner* m_problem;
    QPushButton* m_apply;
};

// Each of these opens a dialog on the workspace's table.

/// `kind` is `Derive` or `Where`.
void askForExpression(QWidget* parent, EditQueue& queue, TableEdit::Kind kind);
void askForClassCuts(QWidget* parent, EditQueue& queue, std::size_t column);
void askForColumnName(QWidget* parent, EditQueue& queue, std::size_t column);
void askForRecoding(QWidget* parent, EditQueue& queue, std::size_t column);
void askForMissingCode(QWidget* parent, EditQueue& queue, const std::vector<std::size_t>& columns);
void askForJoin(QWidget* parent, EditQueue& queue);

/// The workspace's table with the types that edits see: before the class has become nominal.
Dataset columnsToEdit(const EditQueue& queue);

} // namespace thymus
