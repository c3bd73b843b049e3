#include "app/window/input_guard.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QMenuBar>
#include <QPointer>
#include <QSlider>
#include <QTabBar>

namespace thymus {
namespace {

template <class... Types>
bool isOneOf(QObject* object)
{
    return (qobject_cast<Types*>(object) || ...);
}

bool changesWithWheel(QObject* object)
{
    return isOneOf<QSlider, QAbstractSpinBox, QComboBox, QTabBar>(object);
}

class InputGuard : public QObject {
public:
    using QObject::QObject;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        const QEvent::Type type = event->type();
        if (type == QEvent::Wheel && changesWithWheel(watched) && !static_cast<QWidget*>(watched)->hasFocus()) {
            // The event goes on to whatever scrolls behind the control.
            event->ignore();
            return true;
        }
        if (type == QEvent::Polish && changesWithWheel(watched)) {
            if (auto* control = static_cast<QWidget*>(watched); control->focusPolicy() == Qt::WheelFocus)
                control->setFocusPolicy(Qt::StrongFocus);
        } else if (type == QEvent::Shortcut ||
                   (type == QEvent::MouseButtonPress && isOneOf<QAbstractButton, QMenuBar>(watched))) {
            commitTypedText(QApplication::activeWindow() ? QApplication::activeWindow()
                                                         : static_cast<QWidget*>(parent()));
        }
        return false;
    }
};

} // namespace

void installInputGuard(QWidget* window)
{
    qApp->installEventFilter(new InputGuard(window));
}

void commitTypedText(QWidget* window)
{
    const QPointer<QWidget> field = window->focusWidget();
    if (!isOneOf<QAbstractSpinBox, QLineEdit>(field))
        return;
    field->clearFocus();
    if (field && field->isVisible())
        field->setFocus();
}

} // namespace thymus
