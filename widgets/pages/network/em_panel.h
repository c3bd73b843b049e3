#pragma once

#include "core/network/em.h"
#include "widgets/pages/network/network_document.h"

#include <QVariantAnimation>
#include <QWidget>

class QLabel;

namespace thymus {

class Chart;
class ParameterForm;

/// Runs EM on the open table, draws each start's log likelihood as it climbs, and holds EM's settings.
class EmPanel : public QWidget {
    Q_OBJECT

public:
    explicit EmPanel(NetworkDocument& document);

    Job& job() { return m_job; }
    /// The table must match the network. The learned tables are one step that can be undone.
    void learn();

signals:
    void warned(const QString& sentences);

private:
    /// The stored settings, or the defaults if they are damaged.
    Parameters declared(EmOptions& options, Spec& spec) const;
    void showSettings();
    void applyResult(const EmResult& result);
    void drawTrace(std::optional<double> position);
    void reset();

    NetworkDocument& m_document;
    Chart* m_chart;
    QLabel* m_summary;
    ParameterForm* m_form;
    Job m_job;
    std::shared_ptr<TraceRecorder> m_recorder;
    Trace m_trace;
    /// Most runs end within milliseconds, so what was not seen live is played at a pace that one can watch.
    QVariantAnimation m_replay;
};

} // namespace thymus
