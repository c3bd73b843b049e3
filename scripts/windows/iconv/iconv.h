// The part of iconv that ReadStat uses, on ICU. MinGW has none.
#pragma once

#include <errno.h>
#include <stdlib.h>
#include <unicode/ucnv.h>

typedef struct {
    UConverter* to;
    UConverter* from;
}* iconv_t;

static inline int iconv_close(iconv_t pair)
{
    ucnv_close(pair->to);
    ucnv_close(pair->from);
    free(pair);
    return 0;
}

static inline iconv_t iconv_open(const char* to, const char* from)
{
    UErrorCode status = U_ZERO_ERROR;
    const iconv_t pair = malloc(sizeof *pair);
    if (!pair)
        return (iconv_t)-1;
    pair->to = ucnv_open(to, &status);
    pair->from = ucnv_open(from, &status);
    ucnv_setToUCallBack(pair->from, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    if (U_SUCCESS(status))
        return pair;
    iconv_close(pair);
    return (iconv_t)-1;
}

/// Each call converts one whole text.
static inline size_t iconv(iconv_t pair, char** source, size_t* sourceLeft, char** target, size_t* targetLeft)
{
    UErrorCode status = U_ZERO_ERROR;
    const char* const sourceEnd = *source + *sourceLeft;
    const char* const targetEnd = *target + *targetLeft;
    ucnv_convertEx(pair->to, pair->from, target, targetEnd, (const char**)source, sourceEnd, NULL, NULL, NULL, NULL, 1,
                   1, &status);
    *sourceLeft = sourceEnd - *source;
    *targetLeft = targetEnd - *target;
    if (U_SUCCESS(status))
        return 0;
    errno = status == U_BUFFER_OVERFLOW_ERROR ? E2BIG : status == U_TRUNCATED_CHAR_FOUND ? EINVAL : EILSEQ;
    return (size_t)-1;
}
