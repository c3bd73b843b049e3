// thymus.com, which a prompt prefers to thymus.exe. A prompt does not wait for a windowed program, but it waits for
// this one, which runs thymus.exe and returns its status.

#include <windows.h>

#include <stdio.h>
#include <wchar.h>

int main()
{
    static wchar_t program[32768];
    const DWORD length = GetModuleFileNameW(nullptr, program, ARRAYSIZE(program));
    wcscpy(program + length - wcslen(L"com"), L"exe");

    // Whoever ends the launcher ends the program.
    const HANDLE job = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);

    STARTUPINFOW start{};
    start.cb = sizeof start;
    start.dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK;
    start.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
    start.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
    start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
    PROCESS_INFORMATION process{};
    if (!CreateProcessW(program, GetCommandLineW(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start, &process)) {
        fputs("Cannot start thymus.exe. It must be in the folder of thymus.com.\n", stderr);
        return 1;
    }
    AssignProcessToJobObject(job, process.hProcess);
    WaitForSingleObject(process.hProcess, INFINITE);
    DWORD status = 1;
    GetExitCodeProcess(process.hProcess, &status);
    return static_cast<int>(status);
}
