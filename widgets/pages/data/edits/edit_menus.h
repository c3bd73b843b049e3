#pragma once

#include <functional>
#include <vector>

class QMenu;
class QPushButton;
class QString;
class QWidget;

namespace thymus {

class EditQueue;

/// The menu may be set later.
QPushButton* makeMenuButton(const QString& text, QMenu* menu);

/// Edits of the whole table.
QMenu* makeTableEditMenu(QWidget* parent, EditQueue& queue);
/// Edits of the columns that are selected when the menu is used.
QMenu* makeColumnEditMenu(QWidget* parent, EditQueue& queue, const std::function<std::vector<std::size_t>()>& selected);

} // namespace thymus
