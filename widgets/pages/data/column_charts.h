#pragma once

#include "widgets/forms/parts.h"
#include "widgets/pages/data/table_profile.h"

class QGridLayout;

namespace thymus {

class Chart;
class PickedRows;

/// One column's distribution and statistics.
class ColumnInspector : public Card {
    Q_OBJECT

public:
    ColumnInspector();

    /// The profile may be null.
    void showColumn(const ProfilePtr& profile, std::size_t column);

private:
    Chart* m_chart;
    QGridLayout* m_statistics;
};

/// Any two columns, by class. It starts with the two that tell the class best.
class ScatterTab : public QWidget {
    Q_OBJECT

public:
    ScatterTab();

    void setProfile(const ProfilePtr& profile);

private:
    void draw();

    ProfilePtr m_profile;
    QStringList m_names;
    Chart* m_chart;
    PickedRows* m_picked;
    QComboBox* m_xColumn;
    QComboBox* m_yColumn;
};

} // namespace thymus
