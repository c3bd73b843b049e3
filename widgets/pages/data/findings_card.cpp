#include "widgets/pages/data/findings_card.h"

#include "widgets/forms/icon_label.h"
#include "widgets/theme/theme.h"

#include <QScrollArea>

#include <algorithm>
#include <map>

namespace thymus {
namespace {

constexpr int foldedFindings = 3;
constexpr int findingHeight = 26;

} // namespace

FindingsCard::FindingsCard() : m_rows(columnOf({}, 0)), m_scroller(scrolling(widgetOf(m_rows)))
{
    const auto toggle = [this] {
        m_expanded = !m_expanded;
        rebuild();
    };
    m_more = makeButton(tr("Show all findings"), toggle, "quiet");
    setAccessibleName(tr("Findings"));
    QHBoxLayout* layout = rowOf({m_scroller, m_more}, 4);
    layout->setStretch(0, 1);
    layout->setAlignment(m_more, Qt::AlignBottom);
    body()->addLayout(layout);
    body()->setContentsMargins(16, 6, 8, 6);
}

void FindingsCard::setFindings(Findings findings)
{
    // One finding of each kind comes before the second of any, so that the first few differ.
    std::map<std::string, int> seen;
    std::multimap<std::pair<bool, int>, Finding> ordered;
    for (const Finding& finding : findings)
        ordered.emplace(std::pair(finding.level == Finding::Level::Note, seen[finding.fix.option]++), finding);
    std::ranges::transform(ordered, findings.begin(), [](const auto& entry) { return entry.second; });
    if (!std::ranges::equal(findings, m_findings, {}, &Finding::text, &Finding::text) || findings.empty()) {
        m_findings = std::move(findings);
        rebuild();
    }
}

void FindingsCard::rebuild()
{
    const auto count = static_cast<int>(m_findings.size());
    const int shown = m_expanded ? count : std::min(count, foldedFindings);
    clearLayout(m_rows);
    for (const Finding& finding : std::span(m_findings).first(shown))
        m_rows->addWidget(makeRow(finding));
    m_scroller->setFixedHeight(findingHeight * std::min(m_expanded ? shown + 1 : shown, 7));
    m_more->setText(m_expanded ? tr("Fewer") : tr("%1 more").arg(count - shown));
    m_more->setVisible(count > foldedFindings);
    setVisible(count > 0);
}

QWidget* FindingsCard::makeRow(const Finding& finding)
{
    const bool warning = finding.level == Finding::Level::Warning;
    auto* icon = new IconLabel(14, warning ? themedIcon("exclamation-triangle-fill", &Theme::warning)
                                           : themedIcon("info-circle-fill", &Theme::accent));
    QHBoxLayout* layout =
        rowOf({icon, m_expanded ? makeParagraph(qt(finding.text)) : new ElidedLabel(qt(finding.text).simplified())});
    layout->setStretch(1, 1);
    if (!finding.fix.label.empty())
        layout->addWidget(makeButton(qt(finding.fix.label), [this, fix = finding.fix] { fixChosen(fix); }, "link"));
    QWidget* row = widgetOf(layout);
    row->setMinimumHeight(findingHeight);
    return row;
}

} // namespace thymus
