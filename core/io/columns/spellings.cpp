#include "core/io/columns/spellings.h"

#include <QSet>
#include <QString>

namespace thymus {
namespace {

QString squeezedLabel(std::string_view label)
{
    QString text = QString::fromUtf8(label).normalized(QString::NormalizationForm_KC).replace('_', ' ').simplified();
    if (text.size() > 1 && (text.back() == '.' || text.back() == u'。'))
        text.chop(1);
    QString squeezed;
    for (qsizetype at = 0; at < text.size(); ++at) {
        // 1 2 is not 12.
        if (text[at] != ' ' || (at + 1 < text.size() && text[at - 1].isDigit() && text[at + 1].isDigit()))
            squeezed += text[at];
    }
    return squeezed.isEmpty() ? QString::fromUtf8(label) : squeezed;
}

/// Three letters in a row, or a short answer. A genotype such as AaBb, whose letters come in pairs, is no word.
bool isWord(const QString& folded)
{
    static const QSet<QString> answers{"no", "ok", "ya", "ja", "si", "sí", "да", "up", "on"};
    int run = 0;
    int longestRun = 0;
    bool paired = folded.size() % 2 == 0;
    for (qsizetype at = 0; at < folded.size(); ++at) {
        run = folded[at].isLetter() ? run + 1 : 0;
        longestRun = std::max(longestRun, run);
        paired = paired && folded[at] == folded[at ^ 1];
    }
    return (longestRun >= 3 && !paired) || answers.contains(folded);
}

} // namespace

std::string wordKey(std::string_view label)
{
    return squeezedLabel(label).toCaseFolded().toStdString();
}

std::string labelKey(std::string_view label)
{
    const QString squeezed = squeezedLabel(label);
    const QString folded = squeezed.toCaseFolded();
    return (isWord(folded) ? folded : squeezed).toStdString();
}

} // namespace thymus
