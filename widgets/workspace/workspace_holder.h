#pragma once

namespace thymus {

class Workspace;

/// What a window implements so that a part deep within it, such as a chart, can keep something in the project.
class WorkspaceHolder {
public:
    virtual ~WorkspaceHolder() = default;
    virtual Workspace& workspace() = 0;
};

} // namespace thymus
