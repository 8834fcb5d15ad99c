/* The game: a world, the speed at which it runs, and what the player can do to it. */
#ifndef DOLLHOUSE_GAME_H
#define DOLLHOUSE_GAME_H

#include "scene.h"

enum { DIARY_LINES = 256, SPEEDS = 3 };

typedef struct DiaryLine {
    int64_t tick;
    char text[160];
} DiaryLine;

typedef struct Game {
    lull_world *world;
    Scene scene;
    int speed; /* from 1 to SPEEDS */
    bool paused, rewinding;
    DiaryLine diary[DIARY_LINES]; /* the latest, oldest first */
    int diary_count;
    char notice[160];
    double notice_left; /* seconds */
} Game;

/* Starts the household. On a failure it has said why on standard error. */
bool open_game(Game *game, uint64_t seed);

/* Moves the world by some real seconds, forwards or back, and reads the scene. */
void advance_game(Game *game, double seconds);

void quicksave(Game *game);
void quickload(Game *game);

/* Orders for the selected sim. */
void order_act(Game *game, const char *act, lull_id thing, bool at_once);
void order_walk(Game *game, int tile);
void cancel_action(Game *game, lull_id routine);

#endif
