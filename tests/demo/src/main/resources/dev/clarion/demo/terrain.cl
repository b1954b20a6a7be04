// Value noise in integers, so that Terrain.java can check each height exactly.
int corner(int x, int z) {
    uint h = (uint) x * 374761393u + (uint) z * 668265263u;
    return ((h ^ (h >> 13)) * 1274126177u) >> 24;
}

kernel void heights(global int *out, int chunk) {
    int i = get_global_id(0), x = chunk * 16 + (i & 15), z = i >> 4;
    int cx = x >> 3, cz = z >> 3, fx = x & 7, fz = z & 7;
    int near = corner(cx, cz) * (8 - fx) + corner(cx + 1, cz) * fx;
    int far = corner(cx, cz + 1) * (8 - fx) + corner(cx + 1, cz + 1) * fx;
    out[i] = (near * (8 - fz) + far * fz) >> 6;
}
