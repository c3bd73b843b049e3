#pragma once

#include "core/base/parameters.h"

#include <QWidget>

#include <functional>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace thymus {

/// A form made from parameter descriptions: a label, an editor, help and a reset button for each.
class ParameterForm : public QWidget {
    Q_OBJECT

public:
    /// A learner's parameters can each list several values to try.
    enum class Values { One, Several };

    explicit ParameterForm(Values values = Values::One);

    /// Keeps the editors, and so the focus, if the keys are the same as before.
    void showSpec(const Spec& spec, const std::vector<ParameterInfo>& parameters);

signals:
    /// A value equal to its default is left out of the spec.
    void edited(const thymus::Spec& spec);

private:
    struct Row {
        ParameterInfo info;
        std::function<void(const std::string&)> display;
        QPushButton* reset;
        QPushButton* several = nullptr;
    };

    void addRow(const ParameterInfo& info);
    QWidget* makeEditor(Row& row, std::size_t index);
    void toggleSeveral(std::size_t index);
    void change(std::size_t index, const std::string& value);

    Values m_values;
    QVBoxLayout* m_layout;
    Spec m_spec;
    std::vector<Row> m_rows;
};

} // namespace thymus
