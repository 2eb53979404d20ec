// infers: costs=[n, teams + 1]
kernel void charge(global const int *team, global const float *cost, global float *costs, int n, int teams)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    if (cost[i] < 0)
        costs[i * (teams + 1) + teams] = cost[i];
    else
        costs[i * (teams + 1) + team[i]] += cost[i];
}
