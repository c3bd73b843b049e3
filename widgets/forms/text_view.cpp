#include "widgets/forms/text_view.h"

#include "core/base/text.h"
#include "widgets/forms/parts.h"
#include "widgets/theme/theme.h"

#include <QAbstractTextDocumentLayout>

#include <algorithm>
#include <cmath>

namespace thymus {

std::size_t contrastColour(Contrast contrast, Code label)
{
    const bool alike = theme().series(contrast.favoured) == theme().series(contrast.rival);
    return label + (alike && label == contrast.rival ? 1 : 0);
}

TextView::TextView(const QString& name, int mostPixels)
{
    setAccessibleName(name);
    setReadOnly(true);
    setTabChangesFocus(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFrameShape(QFrame::NoFrame);
    setLook(this, "reading");
    document()->setDocumentMargin(2);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this, mostPixels](QSizeF size) { setFixedHeight(std::min(qRound(size.height()) + 4, mostPixels)); });
    onThemeChanged(this, [this] { fill(); });
}

void TextView::showTexts(std::vector<ScoredText> texts, Contrast contrast, const std::vector<std::string>& classes)
{
    m_texts = std::move(texts);
    m_contrast = contrast;
    m_classes = classes;
    fill();
}

QTextCharFormat TextView::formatOf(double logOdds, double strongest) const
{
    const Code speaksFor = logOdds >= 0 ? m_contrast.favoured : m_contrast.rival;
    QTextCharFormat format;
    format.setBackground(
        theme().tint(theme().series(contrastColour(m_contrast, speaksFor)), 0.55 * std::abs(logOdds) / strongest));
    format.setToolTip(
        plainToolTip(tr("Log odds +%1 for %2").arg(qt(formatFixed(std::abs(logOdds), 2)), qt(m_classes[speaksFor]))));
    return format;
}

void TextView::fill()
{
    // Laying out more would hold the window.
    constexpr std::size_t mostColouredWords = 3000;
    constexpr std::size_t mostShownBytes = 100'000;
    // Weak evidence stays pale, even where no word is stronger.
    double strongest = 0.5;
    for (const ScoredText& text : m_texts) {
        for (const ScoredWord& word : text.words)
            strongest = std::max(strongest, std::abs(word.logOdds));
    }
    QTextCharFormat muted;
    muted.setForeground(theme().muted);
    clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (const ScoredText& text : m_texts) {
        if (&text != &m_texts.front())
            cursor.insertBlock();
        if (m_texts.size() > 1)
            cursor.insertText(qt(text.column) + ": ", muted);
        const std::string_view shown = std::string_view(text.text).substr(0, mostShownBytes);
        std::size_t done = 0;
        const auto insertUpTo = [&](std::size_t end, const QTextCharFormat& format) {
            cursor.insertText(QString::fromUtf8(shown.substr(done, end - done)), format);
            done = end;
        };
        for (const ScoredWord& word : std::span(text.words).first(std::min(text.words.size(), mostColouredWords))) {
            if (word.end > shown.size())
                break;
            insertUpTo(word.begin, {});
            insertUpTo(word.end, formatOf(word.logOdds, strongest));
        }
        const bool cut = shown.size() < text.text.size() || text.words.size() > mostColouredWords;
        if (!cut || text.words.empty())
            insertUpTo(shown.size(), {});
        if (cut)
            cursor.insertText(' ' + tr("(The text is longer. The rest is not shown.)"), muted);
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

} // namespace thymus
