#include "core/base/option_hint.h"

#include <atomic>

namespace thymus {
namespace {

std::atomic<bool> optionHintsEnabled = false;

} // namespace

std::string optionHint(std::string_view option)
{
    return optionHintsEnabled ? " (" + std::string(option) + ')' : std::string();
}

void enableOptionHints()
{
    optionHintsEnabled = true;
}

} // namespace thymus
