#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QPushButton>

#include <filesystem>
#include <functional>

class QScrollArea;

// The small pieces that pages are made of. A "look" is a style in resources/themes/style.qss.
namespace thymus {

class IconLabel;

inline QString qt(const std::string& text)
{
    return QString::fromStdString(text);
}

QStringList qt(const std::vector<std::string>& texts);
QString pathText(const std::filesystem::path& path);
std::filesystem::path pathOf(const QString& text);
/// 1,000, or 1 000 where the user's decimal mark is a comma.
QString countLabel(std::size_t count);
/// 0.25 as 25.0%.
QString percentLabel(double share);

/// Tooltips guess at HTML, and buttons, tabs and menus take & for a shortcut. These keep users' text as text.
QString plainToolTip(const QString& text);
QString plainCaption(QString text);

void setLook(QWidget* widget, const char* look);
/// Always plain text. Looks: display, title, heading, muted, hint, error.
QLabel* makeLabel(const QString& text, const char* look = "");
/// A label that wraps and leaves the mouse to what it lies on.
QLabel* makeCaption(const QString& text, const char* look = "");
/// A label that wraps and whose text can be selected.
QLabel* makeParagraph(const QString& text, const char* look = "");
/// Looks: primary, quiet, chip. `action` lives as long as the button.
QPushButton* makeButton(const QString& text, std::function<void()> action, const char* look = "",
                        const QString& icon = {});
/// A quiet button with an icon alone; `name` is its tooltip and its accessible name.
QPushButton* makeIconButton(const QString& icon, const QString& name, std::function<void()> action);
/// It does not grow with its longest entry. `chosen` hears only of the user's choices.
QComboBox* makeCombo(const QString& name, std::function<void(int)> chosen, int characters = 12);
void fillCombo(QComboBox* combo, const QStringList& entries, int current);

/// A row or a column without margins. A null widget is a stretch.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int spacing = 8);
QVBoxLayout* columnOf(std::initializer_list<QWidget*> widgets, int spacing = 8);
QWidget* widgetOf(QLayout* layout);
/// Scrolls up and down, with a clear background.
QScrollArea* scrolling(QWidget* content);
/// In every scrolling area that holds it.
void scrollIntoView(QWidget* widget);
/// Hides the layout's widgets and deletes them once the current event is over.
void clearLayout(QLayout* layout);

class Card : public QFrame {
public:
    explicit Card(QWidget* content = nullptr);
    QVBoxLayout* body() const { return m_body; }

private:
    QVBoxLayout* m_body;
};

/// One line of plain text that shortens itself with an ellipsis, and then shows the whole as a tooltip.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const QString& text = {}, const char* look = "");
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// A message within a page, hidden while there is none.
class Banner : public QFrame {
    Q_OBJECT

public:
    enum class Tone { Info, Good, Warning, Problem };

    Banner();

    /// Replaces the message and its buttons. An empty text hides the banner.
    void showMessage(Tone tone, const QString& text);
    void showProblem(const QString& text);
    QPushButton* addButton(const QString& text, std::function<void()> action, const char* look = "");
    void addCloseButton();
    QString text() const { return isHidden() ? QString() : m_text->text(); }

private:
    IconLabel* m_icon;
    QLabel* m_text;
    QHBoxLayout* m_buttons;
};

} // namespace thymus
