#pragma once

#include "widgets/pages/page.h"

namespace thymus {

class WelcomePage : public Page {
    Q_OBJECT

public:
    explicit WelcomePage(Workspace& workspace);

private:
    void refresh() override;
    QWidget* makeDropZone();
    QWidget* makeSampleCard(const QString& icon, const QString& title, const QString& text, const QStringList& files,
                            bool train = false);
    void openSample(const QStringList& files);

    QVBoxLayout* m_recent;
};

} // namespace thymus
