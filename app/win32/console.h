#pragma once

namespace thymus {

/// thymus.exe is a windowed program, so it starts without a console. This joins that of its caller, and makes std::cout
/// and std::cerr write text to a console, and unchanged UTF-8 to a file or a pipe.
void useCallersConsole();

} // namespace thymus
