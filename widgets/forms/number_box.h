#pragma once

#include <QDoubleSpinBox>

#include <functional>

namespace thymus {

/// A spin box that shows no trailing zeros, takes a decimal point or a comma, and ignores the wheel unless it
/// has the focus, so that scrolling a form changes nothing.
class NumberBox : public QDoubleSpinBox {
public:
    /// `edited` hears only of the user's changes, once they are complete.
    NumberBox(const QString& name, double minimum, double maximum, int decimals, std::function<void(double)> edited);

    void display(double number);

    QString textFromValue(double number) const override;
    QValidator::State validate(QString& text, int& position) const override;

protected:
    void wheelEvent(QWheelEvent* event) override;
};

} // namespace thymus
