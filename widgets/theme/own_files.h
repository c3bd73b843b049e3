#pragma once

#include <QString>

namespace thymus {

/// Where the files that are installed with the program lie, such as its fonts and translations.
QString installedFolder();

/// The Windows program and the Linux archive bring their fonts. Call it once an application is made.
void loadOwnFonts();

} // namespace thymus
