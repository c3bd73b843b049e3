#pragma once

#include "widgets/pages/page.h"

#include <deque>

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;

namespace thymus {

struct ReportOptions;

/// Runs steps that need the UI thread one event at a time, so that the window keeps painting between them.
class StepQueue : public QObject {
    Q_OBJECT

public:
    StepQueue();
    /// Drops any steps that are left.
    void start(std::vector<std::function<void()>> steps);
    bool isRunning() const { return m_timer.isActive(); }

signals:
    void failed(const QString& message);

private:
    void runNext();

    std::deque<std::function<void()>> m_steps;
    QTimer m_timer;
};

class ReportPage : public Page {
    Q_OBJECT

public:
    explicit ReportPage(Workspace& workspace);

private:
    void refresh() override;
    QWidget* makeOptions();
    void editOptions(const QString& description, const std::function<void(ReportOptions&)>& change, bool continuous);
    void showPreview();
    void exportReport(const QString& filter);
    void exportPack();
    QString fileStem() const;

    QLineEdit* m_title;
    QPlainTextEdit* m_notes;
    std::vector<QCheckBox*> m_sections;
    QVBoxLayout* m_pages;
    QTimer m_previewDelay;
    StepQueue m_preview;
    StepQueue m_pack;
};

} // namespace thymus
