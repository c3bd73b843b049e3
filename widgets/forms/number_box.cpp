#include "widgets/forms/number_box.h"

namespace thymus {

NumberBox::NumberBox(const QString& name, double minimum, double maximum, int decimals,
                     std::function<void(double)> edited)
{
    setAccessibleName(name);
    setLocale(QLocale::c());
    setDecimals(decimals);
    setRange(minimum, maximum);
    setSingleStep(decimals > 0 && maximum - minimum <= 10 ? 0.05 : 1);
    setKeyboardTracking(false);
    setFixedWidth(76);
    connect(this, &QDoubleSpinBox::valueChanged, this, std::move(edited));
}

void NumberBox::display(double number)
{
    const QSignalBlocker quiet(this);
    setValue(number);
}

QString NumberBox::textFromValue(double number) const
{
    return QString::number(number, 'f', QLocale::FloatingPointShortest);
}

QValidator::State NumberBox::validate(QString& text, int& position) const
{
    return QDoubleSpinBox::validate(text.replace(',', '.'), position);
}

} // namespace thymus
