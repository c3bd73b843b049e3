#pragma once

namespace thymus {

/// Call it once an application is made. Qt gives the C library the user's locale, under which libxlsxwriter would write
/// decimal commas into a workbook's numbers, where no reader takes them.
void keepDecimalPointsInFiles();

/// Installs Thymus's translation for the user's language, if there is one, and Qt's own for its dialogs.
void installTranslations();

} // namespace thymus
