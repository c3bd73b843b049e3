#pragma once

#include <QFontMetrics>
#include <QStringList>

namespace thymus {

/// Shortens each text to the width, so that texts that differ still differ.
QStringList elidedApart(const QStringList& texts, const QFontMetrics& metrics, int width);

} // namespace thymus
