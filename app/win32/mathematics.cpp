// The exponentials and logarithms of Linux, which also chooses by the processor. See scripts/windows/recipes.sh.

#define THYMUS_CHOOSE(Number, name, parameters, arguments)                                                             \
    extern "C" Number fused_##name parameters;                                                                         \
    extern "C" Number plain_##name parameters;                                                                         \
    extern "C" Number name parameters                                                                                  \
    {                                                                                                                  \
        return __builtin_cpu_supports("fma") ? fused_##name arguments : plain_##name arguments;                        \
    }

THYMUS_CHOOSE(double, exp, (double x), (x))
THYMUS_CHOOSE(double, log, (double x), (x))
THYMUS_CHOOSE(double, log2, (double x), (x))
THYMUS_CHOOSE(double, pow, (double x, double y), (x, y))
THYMUS_CHOOSE(float, expf, (float x), (x))
THYMUS_CHOOSE(float, logf, (float x), (x))
THYMUS_CHOOSE(float, powf, (float x, float y), (x, y))
