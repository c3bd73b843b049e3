#include "widgets/theme/short_labels.h"

#include <QHash>

#include <algorithm>

namespace thymus {
namespace {

/// The places of each set of different texts that have the same label.
QList<QList<qsizetype>> clashesOf(const QStringList& texts, const QStringList& labels)
{
    QHash<QString, QList<qsizetype>> places;
    for (qsizetype place = 0; place < labels.size(); ++place)
        places[labels[place]] << place;
    QList<QList<qsizetype>> clashes = places.values();
    clashes.removeIf([&](const QList<qsizetype>& group) {
        return std::ranges::all_of(group, [&](qsizetype place) { return texts[place] == texts[group.front()]; });
    });
    return clashes;
}

/// Where the word, setting or value begins in which the texts first differ.
qsizetype startOfDifference(const QStringList& texts, const QList<qsizetype>& group, const QString& separators)
{
    const QString& first = texts[group.front()];
    qsizetype shared = first.size();
    for (const qsizetype place : group)
        shared = std::min<qsizetype>(shared, std::ranges::mismatch(first, texts[place]).in1 - first.begin());
    while (shared > 0 && !separators.contains(first[shared - 1]))
        --shared;
    return shared;
}

} // namespace

QStringList elidedApart(const QStringList& texts, const QFontMetrics& metrics, int width)
{
    QStringList labels;
    for (const QString& text : texts)
        labels << metrics.elidedText(text, Qt::ElideMiddle, width);
    const auto showDifference = [&](const QList<qsizetype>& group, const QString& separators) {
        const qsizetype start = startOfDifference(texts, group, separators);
        for (const qsizetype place : group) {
            // A quarter of the room is for the shared start, and the rest for what differs.
            const QString head =
                start == 0 ? QString() : metrics.elidedText(texts[place].left(start), Qt::ElideRight, width / 4);
            labels[place] = head + metrics.elidedText(texts[place].mid(start), Qt::ElideRight,
                                                      width - metrics.horizontalAdvance(head));
        }
    };
    // From the key of a setting if there is room, or else from its value.
    for (const char* separators : {" ,:(", " ,:(="}) {
        for (const QList<qsizetype>& group : clashesOf(texts, labels))
            showDifference(group, separators);
    }
    for (const QList<qsizetype>& group : clashesOf(texts, labels)) {
        for (const qsizetype place : group) {
            const QString number = QStringLiteral(" #%1").arg(place + 1);
            labels[place] =
                metrics.elidedText(texts[place], Qt::ElideMiddle, width - metrics.horizontalAdvance(number)) + number;
        }
    }
    return labels;
}

} // namespace thymus
