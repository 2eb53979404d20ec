// expect: sums=[n] sum(k, nodes[i].first, nodes[i].first + nodes[i].degree, weights[edges[k]])
typedef struct { int first, degree; } Node;
kernel void neighbours(global const Node *nodes, global const int *edges, global const float *weights, global float *sums, int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    float total = 0;
    for (int e = 0; e < nodes[i].degree; ++e)
        total += weights[edges[nodes[i].first + e]];
    sums[i] = total;
}
