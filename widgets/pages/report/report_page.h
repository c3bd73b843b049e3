#pragma once

#include "widgets/pages/page.h"
#include "widgets/plots/figure.h"

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;

namespace thymus {

struct ReportOptions;

class ReportPage : public Page {
    Q_OBJECT

public:
    explicit ReportPage(Workspace& workspace);

private:
    void refresh() override;
    QWidget* makeOptions();
    void editOptions(const QString& description, const std::function<void(ReportOptions&)>& change, bool continuous);
    void startPreview();
    void showSheets(std::vector<QImage> sheets);
    void exportReport(const QString& filter);
    void exportPack();
    QString fileStem() const;

    QLineEdit* m_title;
    QPlainTextEdit* m_notes;
    QComboBox* m_figureChoice = nullptr;
    /// Those of the preview, before the user's edits.
    std::vector<Figure> m_figures;
    std::vector<QCheckBox*> m_sections;
    QVBoxLayout* m_pages;
    QTimer m_previewDelay;
    Job m_previewJob;
};

} // namespace thymus
