#pragma once

#include <QDoubleSpinBox>

#include <functional>

namespace thymus {

/// A spin box that shows no trailing zeros and takes a decimal point or a comma.
class NumberBox : public QDoubleSpinBox {
public:
    /// `edited` hears only of the user's changes, once they are complete.
    NumberBox(const QString& name, double minimum, double maximum, int decimals, std::function<void(double)> edited);

    void display(double number);

    QString textFromValue(double number) const override;
    QValidator::State validate(QString& text, int& position) const override;

protected:
};

} // namespace thymus
