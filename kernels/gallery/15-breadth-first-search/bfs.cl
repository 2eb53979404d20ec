// Each node that was reached in `level` steps gives the next level to its
// neighbours that have none. `edges` lists `degree` of them for each node,
// with -1 for none.
kernel void expand(global const int *edges, global const int *frontier,
                   global int *next, global int *levels,
                   global int *found, int degree, int level)
{
    int node = get_global_id(0);
    if (frontier[node] != level)
        return;
    for (int k = 0; k < degree; ++k) {
        int other = edges[node * degree + k];
        // Two nodes may share a neighbour, so only the first may take it.
        if (other >= 0 && atomic_cmpxchg(&levels[other], -1, level + 1) < 0) {
            next[other] = level + 1;
            *found = 1;
        }
    }
}
