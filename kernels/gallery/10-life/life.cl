// One generation of Conway's game of life, on a grid whose edges meet.
// The output feeds the input: Run (F5) takes a step, Live (F6) goes on.
kernel void life(global const uchar *cells, global uchar *next,
                 int width, int height)
{
    int col = get_global_id(0), row = get_global_id(1);

    int alive = 0; // Of the nine cells, this one included.
    for (int y = row + height - 1; y <= row + height + 1; ++y) {
        for (int x = col + width - 1; x <= col + width + 1; ++x)
            alive += cells[y % height * width + x % width];
    }
    int i = row * width + col;
    next[i] = alive == 3 || (alive == 4 && cells[i]);
}
