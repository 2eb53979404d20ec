// expect: v=[nz, ny, nx] slice + row + col
kernel void ramp(global int *v, int nx, int ny, int nz)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    v[(z * ny + y) * nx + x] = x + y + z;
}
