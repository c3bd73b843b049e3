#include "widgets/forms/scored_text_panel.h"

#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/forms/text_view.h"
#include "widgets/theme/theme.h"

namespace thymus {

ScoredTextPanel::ScoredTextPanel(int mostTextPixels)
    : m_text(new TextView(tr("The text, word by word"), mostTextPixels)),
      m_sum(makeParagraph({}, "muted")),
      m_swatches{new QLabel, new QLabel},
      m_classes{makeLabel({}, "muted"), makeLabel({}, "muted")}
{
    auto* hint =
        new ElidedLabel(tr("A stronger colour is more evidence. Point at a word to see its log odds."), "hint");
    QHBoxLayout* key = rowOf({m_swatches[0], m_classes[0], m_swatches[1], m_classes[1], hint});
    key->setStretch(4, 1);
    QVBoxLayout* layout = columnOf({m_text, m_sum}, 6);
    layout->insertLayout(1, key);
    setLayout(layout);
    onThemeChanged(this, [this] { paintSwatches(); });
}

void ScoredTextPanel::showScores(const WordScores& scores, const Schema& schema, Contrast contrast)
{
    m_contrast = contrast;
    m_text->showTexts(scores.texts, contrast, schema.classes());
    m_classes[0]->setText(tr("For %1").arg(qt(schema.classes()[contrast.favoured]).left(50)));
    m_classes[1]->setText(tr("For %1").arg(qt(schema.classes()[contrast.rival]).left(50)));
    m_sum->setText(qt(scores.sumText(schema, contrast)));
    paintSwatches();
}

void ScoredTextPanel::paintSwatches()
{
    m_swatches[0]->setPixmap(swatchIcon(theme().series(contrastColour(m_contrast, m_contrast.favoured))).pixmap(14));
    m_swatches[1]->setPixmap(swatchIcon(theme().series(contrastColour(m_contrast, m_contrast.rival))).pixmap(14));
}

} // namespace thymus
