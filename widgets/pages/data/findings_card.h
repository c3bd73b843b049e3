#pragma once

#include "core/data/finding.h"
#include "widgets/forms/parts.h"

namespace thymus {

/// The first few findings, warnings first, each with its fix. The rest unfold on request.
class FindingsCard : public Card {
    Q_OBJECT

public:
    FindingsCard();

    void setFindings(Findings findings);

signals:
    void fixChosen(const thymus::Finding::Fix& fix);

private:
    void rebuild();
    QWidget* makeRow(const Finding& finding);

    Findings m_findings;
    bool m_expanded = false;
    QVBoxLayout* m_rows;
    QScrollArea* m_scroller;
    QPushButton* m_more;
};

} // namespace thymus
