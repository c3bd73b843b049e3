#include "widgets/forms/several_values.h"

#include "core/base/text.h"
#include "core/learners/variants.h"
#include "widgets/forms/parts.h"

#include <QCoreApplication>
#include <QLineEdit>
#include <QMenu>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <set>

namespace thymus {
namespace {

struct SeveralText {
    Q_DECLARE_TR_FUNCTIONS(SeveralValues)
};

ValuesEditor makeChoicesEditor(const ParameterInfo& info, const std::function<void(const std::string&)>& changed)
{
    auto* button = new QPushButton;
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    for (const ParameterChoice& choice : info.choices) {
        QAction* action = menu->addAction(plainCaption(qt(choice.label)));
        action->setCheckable(true);
        action->setData(qt(choice.key));
    }
    QObject::connect(menu, &QMenu::triggered, button, [menu, changed] {
        ValueList list;
        for (const QAction* action : menu->actions()) {
            if (action->isChecked())
                list.values.push_back(action->data().toString().toStdString());
        }
        changed(list.value());
    });
    return {button, [button, menu](const std::string& value) {
                const QStringList keys = qt(ValueList::ofValue({}, value).values);
                for (QAction* action : menu->actions())
                    action->setChecked(keys.contains(action->data().toString()));
                button->setText(SeveralText::tr("%1 of %2 values").arg(keys.size()).arg(menu->actions().size()));
            }};
}

} // namespace

bool canTrySeveral(const ParameterInfo& info)
{
    return info.kind != ParameterInfo::Kind::Text && info.kind != ParameterInfo::Kind::File &&
           info.text.key != tuneByKey;
}

bool hasSeveral(const ParameterInfo& info)
{
    return canTrySeveral(info) && info.value.find(valueSeparator) != std::string::npos;
}

std::string suggestedValues(const ParameterInfo& info)
{
    ValueList list{{}, info.choiceKeys()};
    if (!list.values.empty())
        return list.value();
    const bool whole = info.kind == ParameterInfo::Kind::Integer;
    const double present = parseNumber(info.value).value_or(0);
    const double middle = present != 0 ? present : whole ? 5 : 0.1;
    std::set<double> values{present};
    for (const double factor : whole ? std::array{0.2, 0.6, 1.0, 2.0, 5.0} : std::array{0.1, 0.3, 1.0, 3.0, 10.0}) {
        const double value =
            whole ? std::round(middle * factor) : parseNumber(formatSignificant(middle * factor, 9)).value_or(0);
        values.insert(std::clamp(value, info.minimum, info.maximum));
    }
    for (const double value : values)
        list.values.push_back(formatNumber(value));
    return list.value();
}

ValuesEditor makeValuesEditor(const ParameterInfo& info, const std::function<void(const std::string&)>& changed)
{
    if (!info.choices.empty())
        return makeChoicesEditor(info, changed);
    auto* line = new QLineEdit;
    line->setToolTip(SeveralText::tr("Values with commas between them, such as 0.5, 1, 20"));
    QObject::connect(line, &QLineEdit::editingFinished, line, [line, changed] {
        static const QRegularExpression separators("[,;|\\s]+");
        QStringList values = line->text().split(separators, Qt::SkipEmptyParts);
        values.removeDuplicates();
        if (line->isModified())
            changed(values.join(QChar(valueSeparator)).toStdString());
    });
    return {line, [line](const std::string& value) {
                line->setText(qt(joined(ValueList::ofValue({}, value).values)));
                line->setCursorPosition(0);
            }};
}

} // namespace thymus
