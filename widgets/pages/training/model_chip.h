#pragma once

#include "widgets/plots/figure.h"
#include "widgets/workspace/live_run.h"

#include <QPushButton>

namespace thymus {

/// A model's name, a dot for each fold, and its score once it has one.
class ModelChip : public QPushButton {
    Q_OBJECT

public:
    ModelChip(const QString& name, const Ink& ink);

    void setProgress(const LiveRun::Progress& progress);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// Differs from those of the chips beside it.
    QString shortName(const QFontMetrics& metrics, int width) const;

    Ink m_ink;
    LiveRun::Progress m_progress;
};

} // namespace thymus
