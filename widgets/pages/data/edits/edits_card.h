#pragma once

#include "widgets/forms/parts.h"

namespace thymus {

class EditQueue;

/// The table's edits in their order, each with a button that removes it. It is hidden while there are none.
class EditsCard : public Card {
    Q_OBJECT

public:
    explicit EditsCard(EditQueue& queue);

    void refresh();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void addRow(const std::string& text, std::function<void()> remove);
    void fitHeight();

    EditQueue& m_queue;
    QLabel* m_title;
    QVBoxLayout* m_rows;
    QScrollArea* m_scroller;
};

} // namespace thymus
