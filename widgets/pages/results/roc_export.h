#pragma once

#include <filesystem>

class QWidget;

namespace thymus {

class Job;
class Workspace;

/// Saves the current run's ROC curves as a figure or, for .csv, with every point. An empty path does nothing.
void exportRoc(QWidget* origin, const Workspace& workspace, Job& job, const std::filesystem::path& path);

} // namespace thymus
