#pragma once

#include <string>
#include <vector>

namespace thymus {

/// The words as one line for sh, bash or zsh.
std::string posixCommand(const std::vector<std::string>& words);

/// The words as one line for the Command Prompt. PowerShell reads it alike unless a word holds one of " % $ `.
/// A line break becomes a space, since no quoting can hold one.
std::string windowsCommand(const std::vector<std::string>& words);

} // namespace thymus
