#pragma once

#include <stdexcept>

namespace thymus {

/// A refusal for the user to read: a sentence that says what is wrong, where, and what to do.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A wrong call, such as an unknown learner or a parameter out of range.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Unwinds a run that the user stopped. It is not a failure.
class Stopped : public std::exception {
public:
    const char* what() const noexcept override { return "stopped"; }
};

/// The sentence to show for the exception being handled, whatever its type.
std::string describeCurrentException();

} // namespace thymus
