// Groups pop, candy melts, the rest falls, and again. All colours are handled at once.
#pragma once

#include "board.h"
#include "ruleset.h"

enum { LEAST_POP_SIZE = 3, MAX_STEPS = COLUMNS * ROWS / LEAST_POP_SIZE };

typedef struct {
    int steps, popped, melted;
    unsigned kinds;   // A bit for each kind that popped.
    uint32_t points;  // The ruleset's bounds keep any chain below 2^31.
} Chain;

// For each direction, the bonbons whose neighbour on that side has the same colour.
typedef struct {
    Plane up, down, left, right;
} Links;

INLINE Links links_of(const Board *board) {
    Plane bonbons = occupied(board) & ~candy(board);
    Plane up = bonbons & moved_down(bonbons), right = bonbons & moved_left(bonbons);
    FOR_BITS(bit, KIND_BITS) {
        Plane plane = board->planes[bit];
        up &= ~(plane ^ moved_down(plane));
        right &= ~(plane ^ moved_left(plane));
    }
    return (Links){.up = up, .down = moved_up(up), .left = moved_right(right), .right = right};
}

// The bonbons that are linked to one of these.
INLINE Plane linked_to(Plane cells, Links links) {
    return (moved_down(cells) & links.up) | (moved_up(cells) & links.down) |
           (moved_right(cells) & links.left) | (moved_left(cells) & links.right);
}

// The group to which the first of these cells belongs.
INLINE Plane first_group(Plane cells, Links links) {
    Plane group = first_cell(cells), fresh;
    while (any(fresh = linked_to(group, links) & ~group)) group |= fresh;
    return group;
}

// The cells with two or more links, in all groups of at least three, or of at least four.
// A group has four exactly if a cell has three links, or two linked cells have two each.
INLINE Plane group_cores(Links links, bool at_least_four) {
    Plane both_vertical = links.up & links.down, vertical = links.up | links.down;
    Plane both_level = links.left & links.right, level = links.left | links.right;
    Plane two = both_vertical | both_level | (vertical & level);
    if (!at_least_four) return two;
    Plane three = (both_vertical & level) | (both_level & vertical);
    return three | (two & linked_to(two, links));
}

INLINE Plane popping_cells(Links links, int pop_size) {
    Plane cores = group_cores(links, pop_size >= 4);
    if (!any(cores)) return cores;
    Plane popping = cores | linked_to(cores, links);
    if (pop_size <= 4) return popping;
    // Shifts alone cannot tell four from five, so these rulesets measure each group.
    for (Plane rest = popping; any(rest);) {
        Plane group = first_group(rest, links);
        popping &= ~only_if(count(group) < pop_size, group);
        rest &= ~group;
    }
    return popping;
}

INLINE unsigned kind_of(const Board *board, Plane group) {
    unsigned kind = 0;
    FOR_BITS(bit, KIND_BITS) kind |= (unsigned)any(board->planes[bit] & group) << bit;
    return kind;
}

INLINE int group_bonus(int size, const ChainRules *rules) {
    int extra = size - rules->pop_size;
    return extra < rules->group_bonus_limit ? extra : rules->group_bonus_limit;
}

// Add a step to the chain's score and statistics.
INLINE void score_step(Chain *chain, const Board *board, Plane popping, Links links,
                       const ChainRules *rules) {
    int step = ++chain->steps, popped = count(popping);
    int bonus = rules->chain_bonus_factor * (step * step - 1);
    unsigned kinds = 0;
    int left = popped;
    // What is too small for two groups is one, so most steps need no flood fill.
    while (left >= 2 * rules->pop_size) {
        Plane group = first_group(popping, links);
        int size = count(group);
        if (size == left) break;
        bonus += group_bonus(size, rules);
        kinds |= 1u << kind_of(board, group);
        popping &= ~group;
        left -= size;
    }
    bonus += group_bonus(left, rules);
    unsigned last_kind = 1u << kind_of(board, popping);
    if (kinds) bonus += rules->colour_bonus * (__builtin_popcount(kinds | last_kind) - 1);

    chain->points += (uint32_t)(popped * rules->bonbon_points) * (uint32_t)(bonus ? bonus : 1);
    chain->popped += popped;
    chain->kinds |= kinds | last_kind;
}

// Pop and let fall until the board is still.
INLINE Chain resolve(Board *board, const ChainRules *rules) {
    Chain chain = {0};
    // Every step takes pieces away, so the board's size bounds this loop.
    for (;;) {
        Links links = links_of(board);
        Plane popping = popping_cells(links, rules->pop_size);
        if (!any(popping)) return chain;
        Plane melting = neighbours(popping) & candy(board);
        score_step(&chain, board, popping, links, rules);
        chain.melted += count(melting);
        remove_cells(board, popping | melting);
    }
}
