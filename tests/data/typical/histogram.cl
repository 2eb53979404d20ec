// infers: bins=[256]
// expect: bins=[256] sum(k, 0, n, pixels[k] == i)
// breaks: atomic_inc(&own[pixels[i]]) => own[pixels[i]]++ => race
// breaks: atomic_add(&bins[b], own[b]) => bins[b] += own[b] => race
kernel void histogram(global const uchar *pixels, global uint *bins, uint n)
{
    local uint own[256];
    for (uint b = get_local_id(0); b < 256; b += get_local_size(0))
        own[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&own[pixels[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = get_local_id(0); b < 256; b += get_local_size(0))
        atomic_add(&bins[b], own[b]);
}
