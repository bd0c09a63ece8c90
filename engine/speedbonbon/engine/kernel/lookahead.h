// Rates placements by the best line that each begins, as `computer/lookahead.py` does.
#pragma once

#include "prospects.h"

enum { MAX_PAIRS_SEEN = 2 };

#define UNRATED INT64_MIN

typedef struct {
    Pair pair;  // Its colours must be below COLOURS.
    uint8_t candy_rows;
    bool is_last;
} Upcoming;

typedef struct {
    Board board;
    Upcoming upcoming[MAX_PAIRS_SEEN];
    int pairs_seen;  // From 1 to MAX_PAIRS_SEEN.
    Style style;
    ChainRules rules;
    uint32_t all_clear_points;
    int64_t ratings[PLACEMENTS];
} Search;

// Fills in the ratings. A placement that is out of reach gets UNRATED.
void rate_placements(Path path, Search *search);
