#include "drift/text/census.h"

#include "drift/text/ambient.h"
#include "drift/text/timelike.h"

/* Further values of a line share its columns, and further columns are not examined. */
enum { COLUMNS_OF_A_LINE = 64, MOST_COLUMNS = 64 * 1024, MUCH_NOISE = 4 };

typedef struct {
    Place place; /* of its first value */
    guint index; /* of that token; G_MAXUINT for the column that counts lines */
    bool agreed;
    RunSet dissent;
    guint64 sums[]; /* of the hashes of its values, for each run */
} Column;

ColumnWalk column_walk(const Line *line) {
    return (ColumnWalk){.line = line, .wording = line_prose(line) + 1, .index = G_MAXUINT};
}

bool column_next(ColumnWalk *walk) {
    if (!walk->values++) {
        walk->key = walk->wording;
        return walk->line->count;
    }
    while (walk->next < walk->line->count && token_is_prose(line_token(walk->line, walk->next)))
        walk->next++;
    if (walk->next == walk->line->count)
        return false;
    walk->index = walk->next++;
    walk->token = line_token(walk->line, walk->index);
    walk->key = walk->wording + 1 + walk->values % COLUMNS_OF_A_LINE;
    return true;
}

static Column *column_of(const Census *census, const ColumnWalk *walk) {
    return g_hash_table_lookup(census->columns, GSIZE_TO_POINTER(walk->key));
}

static void count_line(Census *census, Place place, RunSet runs, bool *is_full) {
    g_autoptr(Line) line = place_line(place);
    for (ColumnWalk walk = column_walk(line); column_next(&walk);) {
        Column *column = column_of(census, &walk);
        *is_full |= g_hash_table_size(census->columns) == MOST_COLUMNS;
        if (!column && *is_full)
            continue;
        if (!column) {
            column = g_malloc0(sizeof *column + census->runs * sizeof *column->sums);
            column->place = place;
            column->index = walk.index;
            g_hash_table_insert(census->columns, GSIZE_TO_POINTER(walk.key), column);
        }
        guint64 hash = walk.token ? token_hash(walk.token, walk.values) : 1;
        for (RunSet rest = runs; rest; rest &= rest - 1)
            column->sums[__builtin_ctz(rest)] += hash;
    }
}

/* Runs that printed the same bytes are counted in one go. */
static void count_runs(Census *census) {
    RunSet counted = 0;
    bool is_full = false;
    for (guint run = 0; run < census->runs; run++) {
        if (run_set_has(counted, run))
            continue;
        Output *output = census->outputs[run];
        RunSet twins = 0;
        for (guint other = run; other < census->runs; other++)
            twins |= g_bytes_equal(output->bytes, census->outputs[other]->bytes) << other;
        for (guint at = 0; at < output->size; at = output_next(output, at))
            count_line(census, (Place){output, at}, twins, &is_full);
        counted |= twins;
    }
}

/* Those of `runs` that agree with the first of `models`. */
static RunSet group_like(const Column *column, RunSet models, RunSet runs) {
    RunSet group = 0;
    for (; runs; runs &= runs - 1)
        if (column->sums[__builtin_ctz(runs)] == column->sums[__builtin_ctz(models)])
            group |= 1 << __builtin_ctz(runs);
    return group;
}

/* The largest group among `runs` that agree on the column. */
static RunSet largest_group(const Column *column, RunSet runs) {
    RunSet largest = 0;
    while (run_set_size(runs) > run_set_size(largest)) {
        RunSet group = group_like(column, runs, runs);
        largest = run_set_size(group) > run_set_size(largest) ? group : largest;
        runs &= ~group;
    }
    return largest;
}

static bool all_agree(const Column *column, RunSet runs) {
    return largest_group(column, runs) == runs;
}

static bool follows_the_clock(const Column *column) {
    g_autoptr(Line) line = place_line(column->place);
    if (column->index == G_MAXUINT || line->segments)
        return line_ranks_times(line);
    g_autofree Reading *readings =
        measures_read(line, output_table_header(column->place.output, column->place.at));
    return readings[column->index].measure || is_timelike(line, column->index) ||
           ambient_at(line, line_token(line, column->index)->start);
}

static RunSet all_runs(const Census *census) {
    return (RunSet)((1U << census->runs) - 1);
}

/* Most pinned runs agree on it, and most plain ones go their own ways. */
static bool shows_seeds(const Census *census, const Column *column) {
    RunSet plain = all_runs(census) & ~census->traced,
           pinned = largest_group(column, census->pinned);
    if (run_set_size(pinned) < 2 || run_set_size(pinned) * 2 <= run_set_size(census->pinned))
        return false;
    return !all_agree(column, plain) &&
           run_set_size(group_like(column, pinned, plain)) * 2 < run_set_size(plain) &&
           !follows_the_clock(column);
}

static void vote(Census *census, Column *column) {
    RunSet voters = census->voters, group = largest_group(column, voters);
    bool by_tracing = group != voters && all_agree(column, voters & census->traced) &&
                      all_agree(column, voters & ~census->traced);
    column->agreed = !by_tracing && run_set_size(group) * 2 > run_set_size(voters);
    column->dissent = column->agreed ? voters & ~group : 0;
    if (column->agreed || by_tracing || census_is_noisy(census))
        return;
    bool timed = follows_the_clock(column);
    census->has_times |= timed;
    census->noise += !timed;
}

/* Of lines that most voters don't print. */
static bool is_rare(const Census *census, const Column *column) {
    return column->dissent && !column->sums[__builtin_ctz(census->voters & ~column->dissent)];
}

/* Where most runs have lines of their own, as with random names, such a line sets no run apart. */
static void excuse_rare_lines(Census *census, const GList *columns) {
    RunSet having = 0;
    for (const GList *item = columns; item; item = item->next)
        having |= is_rare(census, item->data) ? ((Column *)item->data)->dissent : 0;
    if (run_set_size(having) * 2 <= run_set_size(census->voters))
        return;
    for (const GList *item = columns; item; item = item->next) {
        Column *column = item->data;
        if (is_rare(census, column)) {
            column->agreed = false;
            column->dissent = 0;
        }
    }
    census->noise++;
}

void census_take(Census *census) {
    census->columns = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    count_runs(census);
    g_autoptr(GList) columns = g_hash_table_get_values(census->columns);
    census->voters = all_runs(census);
    for (const GList *item = columns; item && census->voters != census->pinned; item = item->next)
        if (shows_seeds(census, item->data))
            census->voters = census->pinned;
    for (const GList *item = columns; item; item = item->next)
        vote(census, item->data);
    excuse_rare_lines(census, columns);
}

void census_clear(Census *census) {
    g_clear_pointer(&census->columns, g_hash_table_unref);
}

bool census_is_noisy(const Census *census) {
    return census->noise >= MUCH_NOISE;
}

guint census_count_dissent(const Census *census, guint run) {
    guint count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, census->columns);
    for (void *column; g_hash_table_iter_next(&each, NULL, &column);)
        count += run_set_has(((Column *)column)->dissent, run);
    return count;
}

bool column_is_agreed(const Census *census, const ColumnWalk *walk) {
    const Column *column = column_of(census, walk);
    return column && column->agreed;
}

RunSet column_dissent(const Census *census, const ColumnWalk *walk) {
    const Column *column = column_of(census, walk);
    return column ? column->dissent : 0;
}
